import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { announce, attempt, fail, ROOT } from './run.js';

const BUILD_INPUTS = [
  'app',
  'components',
  'lib',
  'scripts/compile.js',
  'scripts/bundle.js',
  'next.config.ts',
  'postcss.config.js',
  'package.json',
  'package-lock.json',
];

function filesUnder(path) {
  if (!statSync(join(ROOT, path)).isDirectory()) return [path];
  return readdirSync(join(ROOT, path))
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

function fingerprint(paths) {
  const hash = createHash('sha256');
  for (const file of paths.flatMap(filesUnder).filter((each) => !each.includes('.test.'))) {
    hash.update(file).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}

function isAlreadyInstalled() {
  const installed = join(ROOT, 'node_modules', '.package-lock.json');
  if (!existsSync(installed)) return false;
  const packagesOf = (file) => JSON.parse(readFileSync(file, 'utf8')).packages;
  const present = packagesOf(installed);
  return Object.entries(packagesOf(join(ROOT, 'package-lock.json'))).every(
    ([path, { version, optional }]) =>
      path === '' || optional || present[path]?.version === version,
  );
}

export function ensureInstalled() {
  if (isAlreadyInstalled()) return;
  announce('Installing dependencies');
  // During `npm install --global` of a git URL, this npm would inherit that flag.
  if (!attempt('npm', ['ci', '--include=dev', '--global=false', '--no-audit', '--no-fund'])) {
    fail('The dependencies could not be installed. npm says why above.');
  }
}

export async function ensureBuilt({ force = false } = {}) {
  ensureInstalled();
  const stamp = join(ROOT, 'dist', 'fingerprint');
  const current = fingerprint(BUILD_INPUTS);
  if (!force && existsSync(stamp) && readFileSync(stamp, 'utf8') === current) return;

  const { compile } = await import('./compile.js');
  await compile();
  // Written last, so that a build that was cut short is done again.
  writeFileSync(stamp, current);
}
