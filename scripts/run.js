// The scripts in this folder run before anything is installed, so they import only from Node.js.

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');

process.env.NEXT_TELEMETRY_DISABLED = '1';

export function announce(step) {
  console.error(`\n▸ ${step}`);
}

/** Runs a command in the project's root, in full view, and returns whether it succeeded. */
export function attempt(command, args, env = {}) {
  const options = { cwd: ROOT, stdio: ['inherit', 2, 2], env: { ...process.env, ...env } };
  // On Windows npm is a batch file, which only a shell can start.
  const shell = command === 'npm' && process.platform === 'win32';
  return spawnSync(command, args, { ...options, shell }).status === 0;
}

/** Runs a script from an installed package. */
export function attemptTool(script, args, env) {
  return attempt(process.execPath, [join(ROOT, 'node_modules', script), ...args], env);
}

export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/**
 * npm starts a script through a shell, and a SIGTERM sent to npm can end just those two. A server
 * that finds itself orphaned takes that as the signal that it missed.
 */
export function stopWithParent() {
  if (process.env.npm_lifecycle_event === undefined) return;
  const parent = process.ppid;
  const timer = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(timer);
    process.kill(process.pid, 'SIGTERM');
  }, 200).unref();
}
