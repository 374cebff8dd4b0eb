import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Writes an object every second until stopped, through any failure. It stands in for what
 * kube-scheduler cannot be: a legacy client, a kubelet, or a holder of any name.
 */
export async function keepRenewing(plane, objectAt) {
  await plane.apply(objectAt(Date.now()));
  let stopped = false;
  const done = (async () => {
    while (!stopped) {
      await sleep(1000);
      if (!stopped) await plane.apply(objectAt(Date.now())).catch(() => null);
    }
  })();
  return () => {
    stopped = true;
    return done;
  };
}
