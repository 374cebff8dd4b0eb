// The load comes from processes of its own, so that making it delays no measurement.

import { join } from 'node:path';
import { until } from '../../e2e/harness/processes';
import { ROOT } from '../../scripts/run.js';

/** Starts a script of this folder, and waits until it says that it is ready. */
export async function startLoad(sandbox, script, options) {
  const args = ['--import', 'tsx', join(import.meta.dirname, script), JSON.stringify(options)];
  const running = sandbox.start(process.execPath, args, {}, ROOT);
  const isReady = () => {
    if (running.hasExited) throw new Error(running.output);
    return running.stdout.includes('ready\n');
  };
  await until(script, isReady, 400_000);
  return running;
}
