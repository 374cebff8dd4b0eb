import { pino } from 'pino';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { openMemoryStore } from '@/lib/history/open-store';
import { findingsQuery } from '@/lib/model/queries';
import { Monitor } from '@/lib/monitor/monitor';
import { MINUTE, T0 } from '@/testing/objects';
import { DemoFeed } from './demo-feed';

let monitor;
const findings = async (state) =>
  (await monitor.archive.findings(findingsQuery.parse({ state, limit: 1000 }))).items;

beforeAll(async () => {
  vi.useFakeTimers({ now: T0, toFake: ['Date', 'setInterval', 'clearInterval'] });
  const feed = new DemoFeed('demo', [], () => Date.now());
  const logger = pino({ level: 'silent' });
  monitor = new Monitor({
    feed,
    store: await openMemoryStore(),
    memory: null,
    logger,
    retentionMs: Infinity,
  });
  monitor.start();
});

afterAll(async () => {
  await monitor.stop();
  vi.useRealTimers();
});

test('on first sight it has every role, a full hour of history, and trouble to look at', async () => {
  const { locks } = monitor.read.summary().clusters[0];
  expect(locks.election).toMatchObject({ renewing: 28, expired: 1, dormant: 1 });
  expect(locks.node).toMatchObject({ renewing: 23, expired: 1 });
  expect([locks.heartbeat.renewing, locks.mutex.held]).toEqual([4, 2]);
  expect((await findings('open')).map(({ kind }) => kind).sort()).toEqual([
    'leaderless',
    'node-heartbeat-lost',
  ]);

  const past = await monitor.archive.lockHistory(
    { namespace: 'kube-system', name: 'kube-scheduler' },
    {},
  );
  expect(new Set(past.renewals.map(({ at }) => at.slice(0, 16))).size).toBeGreaterThanOrEqual(60);
  expect(past.terms.map(({ ending }) => ending)).toEqual(
    expect.arrayContaining(['expired', 'released']),
  );
  expect(past.blind).toHaveLength(1);
});

test('trouble keeps happening, and only those that it strikes are called leaderless', async () => {
  vi.setSystemTime(T0 + 30 * MINUTE);
  vi.advanceTimersByTime(200);
  const recent = (await findings('all')).filter(
    ({ openedAt }) => Date.parse(openedAt) > T0 + 15 * MINUTE,
  );
  expect(new Set(recent.map(({ kind }) => kind))).toEqual(
    new Set(['leaderless', 'renewal-late', 'node-heartbeat-lost']),
  );
  const leaderless = (await findings('all')).filter(({ kind }) => kind === 'leaderless');
  expect(new Set(leaderless.map(({ locks }) => locks[0].name))).toEqual(
    new Set(['cert-manager-controller', 'operator.keda.sh', 'db9c8771.cnpg.io']),
  );
});
