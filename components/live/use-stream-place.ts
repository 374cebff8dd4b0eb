import { useEffect, useState } from 'react';

/** Of the six connections that a browser opens to one host over HTTP/1.1. */
const PLACES = 3;

function isShortOfConnections(): boolean {
  const [page] = performance.getEntriesByType('navigation');
  const protocol = page instanceof PerformanceResourceTiming ? page.nextHopProtocol : '';
  return window !== window.top && !/^h[23]/.test(protocol);
}

/** Holds one of the places until `released`. Web Locks are shared by all frames of one origin. */
async function takePlace(released: Promise<unknown>): Promise<boolean> {
  if (!isShortOfConnections()) return true;
  for (let place = 0; place < PLACES && isSecureContext; place++) {
    const isTaken = await new Promise<boolean>((resolve) => {
      navigator.locks
        .request(`leasewatch:stream:${place}`, { ifAvailable: true }, (lock) => {
          resolve(lock !== null);
          return lock && released;
        })
        .catch(() => resolve(false));
    });
    if (isTaken) return true;
  }
  return false;
}

/**
 * Whether this page may hold a stream; undefined until that is known. Six frames on one dashboard
 * would otherwise take every connection, and leave none to load a chart with.
 */
export function useStreamPlace(): boolean | undefined {
  const [hasPlace, setHasPlace] = useState<boolean>();
  useEffect(() => {
    const unmounted = new AbortController();
    const released = new Promise((resolve) => unmounted.signal.addEventListener('abort', resolve));
    void takePlace(released).then(setHasPlace);
    return () => unmounted.abort();
  }, []);
  return hasPlace;
}
