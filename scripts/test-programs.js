// Finds the real programs that the tests run against, and installs those that it can.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { announce, attempt, attemptTool, ROOT } from './run.js';

const ENVIRONMENT = join(ROOT, '.cache', 'programs');
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** Each program, and the conda-forge package that has it. */
const PACKAGES = {
  etcd: 'etcd',
  'kube-apiserver': 'kubernetes-server',
  'kube-scheduler': 'kubernetes-server',
  kubectl: 'kubernetes-client',
  openssl: 'openssl',
  nginx: 'nginx',
};

export const INSTALL_HINT = `Put them on PATH or in KUBEBUILDER_ASSETS, or install micromamba or conda
and run the tests again, which then gets them from conda-forge.`;

export function findProgram(name) {
  const { KUBEBUILDER_ASSETS = '', PATH = '' } = process.env;
  return [KUBEBUILDER_ASSETS, ...PATH.split(delimiter), join(ENVIRONMENT, 'bin')]
    .filter(Boolean)
    .map((directory) => join(directory, name))
    .find((file) => existsSync(file));
}

/** Returns the names of the programs that could not be had. */
export function ensurePrograms() {
  const missing = () => Object.keys(PACKAGES).filter((name) => !findProgram(name));
  const installer = ['micromamba', 'mamba', 'conda'].map(findProgram).find(Boolean);
  if (missing().length === 0 || !installer) return missing();

  announce(`Installing ${missing().join(', ')} from conda-forge`);
  const action = existsSync(join(ENVIRONMENT, 'conda-meta')) ? 'install' : 'create';
  const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  const packages = new Set(missing().map((name) => PACKAGES[name]));
  attempt(installer, [action, ...options, '--prefix', ENVIRONMENT, ...packages]);
  return missing();
}

/** Some systems put a stub on PATH that only says how to install the browser. */
export function findBrowser() {
  return BROWSERS.map(findProgram).find(
    (file) => file && spawnSync(file, ['--version']).status === 0,
  );
}

export async function ensureBrowser() {
  if (findBrowser()) return true;
  const { chromium } = await import('@playwright/test');
  if (existsSync(chromium.executablePath())) return true;

  if (process.getuid?.() === 0 && findProgram('apt-get')) {
    announce("Installing the system's Chromium");
    const env = { DEBIAN_FRONTEND: 'noninteractive' };
    attempt('apt-get', ['update', '-qq'], env);
    attempt(
      'apt-get',
      ['install', '-qq', '--no-install-recommends', 'chromium', 'fonts-liberation'],
      env,
    );
    if (findBrowser()) return true;
  }
  announce("Installing Playwright's Chromium");
  return attemptTool('@playwright/test/cli.js', ['install', 'chromium']);
}
