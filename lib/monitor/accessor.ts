// Next.js bundles routes apart from the code that starts the monitor, so each module that both
// import exists twice. The one monitor is shared through a global, and `instanceof` does not work
// on what it returns.

import type { Monitor } from './monitor';

declare global {
  var leasewatchMonitor: Monitor | undefined;
}

export function shareMonitor(monitor: Monitor): void {
  globalThis.leasewatchMonitor = monitor;
}

export function getMonitor(): Monitor {
  const monitor = globalThis.leasewatchMonitor;
  if (!monitor) throw new Error('No monitor is running. Start the server with `npm start`.');
  return monitor;
}
