// Leases that renew on a simulated clock, and the real store that keeps their history.

import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { Lens } from '@/lib/access/lens';
import { Engine } from '../lib/engine/engine';
import { sourcesFor } from '../lib/engine/sources';
import { History } from '../lib/history/history';
import { openFile } from '../lib/history/sqlite/open';
import { SECOND_MS } from '../lib/model/time';
import { Archive } from '../lib/monitor/archive';
import { Reader } from '../lib/monitor/reader';
import { lease, nodeLease, T0 } from '../testing/objects';

const FAILOVER_MS = 17 * SECOND_MS;
const SAVE_EVERY_MS = 30 * SECOND_MS;

function kubelet(index, random) {
  const name = `ip-10-0-${index}.eu-west-1.compute.internal`;
  return {
    key: `kube-node-lease/${name}`,
    // A kubelet adds up to 4% to its 10 s.
    pauseMs: () => Math.round(10_000 + 400 * random()),
    objectAt: (renewed) => nodeLease(name, renewed),
  };
}

function elector(index) {
  const name = `controller-${index}`;
  let [acquired, transitions] = [T0 - 600_000, 0];
  return {
    key: `apps/${name}`,
    pauseMs: () => 2000,
    objectAt(renewed) {
      const holder = `${name}-6d55bf4879-${transitions}_3a996d75-7322-34a7-f940-703dcf46a9a4`;
      return lease(name, { holder, duration: 15, acquired, transitions, renewed });
    },
    passOn(at) {
      [acquired, transitions] = [at, transitions + 1];
    },
  };
}

export async function simulateCluster(path, { nodes, elections }) {
  const generator = xoroshiro128plus(1);
  const random = () => uniformFloat64(generator);
  const sources = sourcesFor([]);
  const source = sources.find(({ resource }) => resource === 'leases');
  const engine = new Engine({ cluster: 'bench', context: null, sources, startedAt: T0 });
  const db = await openFile(path);
  const history = new History(engine, { db, path, fault: null }, { retentionMs: Infinity });

  function feed(input) {
    const { changes, requests } = engine.apply(input);
    for (const change of changes) history.note(change);
    for (const { type, id } of requests) {
      const at = engine.now;
      if (type === 'read') feed({ type, id, at, outcome: { state: 'unanswered' } });
      if (type === 'probe')
        feed({ type: 'probed', id, at, outcome: { state: 'answered', reads: [] } });
    }
  }

  /** The writes that are due in each second. */
  const calendar = new Map();
  function schedule(lock, renewed) {
    // Most writes take a few milliseconds, and one in a hundred up to 300.
    const writeDelayMs = Math.round(random() * (random() < 0.01 ? 300 : 15));
    const at = renewed + writeDelayMs;
    const second = Math.floor(at / SECOND_MS);
    if (!calendar.has(second)) calendar.set(second, []);
    calendar.get(second).push({ lock, at, renewed, writeDelayMs });
  }

  for (const each of sources) {
    feed({ type: 'listed', at: T0, source: each, objects: [], serverTime: T0 });
    feed({ type: 'watching', at: T0, source: each });
  }
  const locks = [
    ...Array.from({ length: nodes }, (_, index) => kubelet(index, random)),
    ...Array.from({ length: elections }, (_, index) => elector(index)),
  ];
  for (const lock of locks) schedule(lock, T0 + Math.round(random() * lock.pauseMs()));

  let now = T0;
  async function advance(forMs, { isTicking }, deliver) {
    for (const end = now + forMs; now < end; now += SECOND_MS) {
      const due = calendar.get(now / SECOND_MS) ?? [];
      calendar.delete(now / SECOND_MS);
      for (const write of due.sort((a, b) => a.at - b.at)) {
        schedule(write.lock, write.renewed + deliver(write));
        write.lock.lastAt = write.at;
      }
      if (isTicking) feed({ type: 'tick', at: now + SECOND_MS - 1 });
      if (now % SAVE_EVERY_MS === 0) await history.save();
    }
  }

  const reader = new Reader(
    new Lens(engine),
    () => now,
    () => history.storage,
  );
  return {
    db,
    history,
    archive: new Archive(history, reader),
    now: () => now,

    /** Every write goes through the engine, and a leader crashes every `crashEveryMs`. */
    run(forMs, { crashEveryMs = Infinity } = {}) {
      let crashAt = now + crashEveryMs / 2;
      return advance(forMs, { isTicking: true }, ({ lock, at, renewed }) => {
        feed({ type: 'event', at, source, event: 'MODIFIED', object: lock.objectAt(renewed) });
        if (!lock.passOn || at < crashAt) return lock.pauseMs();
        crashAt += crashEveryMs;
        lock.passOn(renewed + FAILOVER_MS);
        return FAILOVER_MS;
      });
    },

    /** Routine renewals go straight to the store, which is far quicker. No `run` may follow. */
    coast(forMs) {
      return advance(forMs, { isTicking: false }, ({ lock, at, writeDelayMs }) => {
        engine.now = at;
        const renewal = { at, gapMs: at - lock.lastAt, writeDelayMs, abnormal: false };
        history.note({ type: 'renewal', key: lock.key, renewal });
        return lock.pauseMs();
      });
    },
  };
}
