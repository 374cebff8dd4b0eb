import { existsSync } from 'node:fs';
import { cpuMicroseconds } from './process';

/** It has listed and caught up by then. */
const SETTLED_SECONDS = 5;

/**
 * Keeps a watcher running that opens no second watch, as kubectl does not: the API server ends one
 * that falls behind. Only the seconds in which it was settled count towards its cost.
 */
export function keepRunning(sandbox, start) {
  let [running, age, lastUs] = [start(), 0, 0];
  const samplesUs = [];
  const timer = setInterval(() => {
    try {
      const cpuUs = cpuMicroseconds(running);
      if (++age > SETTLED_SECONDS) samplesUs.push(cpuUs - lastUs);
      lastUs = cpuUs;
    } catch {
      if (!existsSync(sandbox.directory)) return clearInterval(timer);
      [running, age] = [start(), 0];
    }
  }, 1000);

  return {
    /** Its CPU time for each second since this was last called. */
    takeSamples: () => samplesUs.splice(0),
    stop() {
      clearInterval(timer);
      return running.stop();
    },
  };
}
