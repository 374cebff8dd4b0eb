// Finds the real programs that the tests run against, and installs those that it can.

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { announce, attempt, attemptTool, ROOT } from './run.js';

const ENVIRONMENT = join(ROOT, '.cache', 'programs');
const UNPACKED = join(ROOT, '.cache', 'debian');
/** Debian's Alertmanager reads them from here, and has no flag to say otherwise. */
const ALERTMANAGER_TEMPLATES = '/usr/share/prometheus/alertmanager';
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** Each program, and the conda-forge package that has it. */
const PACKAGES = {
  etcd: 'etcd',
  'kube-apiserver': 'kubernetes-server',
  'kube-scheduler': 'kubernetes-server',
  kubectl: 'kubernetes-client',
  helm: 'kubernetes-helm',
  openssl: 'openssl',
  nginx: 'nginx',
  'oauth2-proxy': 'oauth2-proxy',
  prometheus: 'prometheus',
  postgres: 'postgresql',
  initdb: 'postgresql',
};

/** What conda-forge lacks, and the Debian packages that have it in one release or another. */
const DEBIAN_PACKAGES = {
  'prometheus-alertmanager': ['prometheus-alertmanager'],
  promtool: ['promtool', 'prometheus'],
};

export const INSTALL_HINT = `Put them on PATH or in KUBEBUILDER_ASSETS, or install micromamba or conda
and run the tests again, which then gets them from conda-forge. Alertmanager and promtool come from
Debian, as root; otherwise put them on PATH as prometheus-alertmanager and promtool.`;

export function findProgram(name) {
  const { KUBEBUILDER_ASSETS = '', PATH = '' } = process.env;
  const installed = [join(ENVIRONMENT, 'bin'), join(UNPACKED, 'usr', 'bin')];
  return [KUBEBUILDER_ASSETS, ...PATH.split(delimiter), ...installed]
    .filter(Boolean)
    .map((directory) => join(directory, name))
    .find((file) => existsSync(file));
}

const missingOf = (packages) => Object.keys(packages).filter((name) => !findProgram(name));

/** Returns the names of the programs that could not be had. */
export function ensurePrograms() {
  installFromCondaForge(missingOf(PACKAGES));
  unpackFromDebian(missingOf(DEBIAN_PACKAGES));
  return missingOf({ ...PACKAGES, ...DEBIAN_PACKAGES });
}

function installFromCondaForge(names) {
  const installer = ['micromamba', 'mamba', 'conda'].map(findProgram).find(Boolean);
  if (names.length === 0 || !installer) return;

  announce(`Installing ${names.join(', ')} from conda-forge`);
  const action = existsSync(join(ENVIRONMENT, 'conda-meta')) ? 'install' : 'create';
  const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  const packages = new Set(names.map((name) => PACKAGES[name]));
  attempt(installer, [action, ...options, '--prefix', ENVIRONMENT, ...packages]);
}

/** Installing these would start them as services, so they are only unpacked. */
function unpackFromDebian(names) {
  if (names.length === 0 || !canUseApt()) return;

  announce(`Unpacking ${names.join(', ')} from the system's packages`);
  attempt('apt-get', ['update', '-qq']);
  const downloads = join(UNPACKED, 'downloads');
  mkdirSync(downloads, { recursive: true });
  const download = (name) =>
    spawnSync('apt-get', ['download', name], { cwd: downloads }).status === 0;
  for (const name of names) DEBIAN_PACKAGES[name].some(download);
  for (const file of readdirSync(downloads)) {
    attempt('dpkg-deb', ['--extract', join(downloads, file), UNPACKED]);
  }
  rmSync(downloads, { recursive: true });

  const templates = join(UNPACKED, ALERTMANAGER_TEMPLATES);
  if (existsSync(templates))
    cpSync(templates, ALERTMANAGER_TEMPLATES, { recursive: true, force: false });
}

function canUseApt() {
  return process.getuid?.() === 0 && findProgram('apt-get') !== undefined;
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

  if (canUseApt()) {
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
