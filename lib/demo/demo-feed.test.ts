import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { findingsQuery } from '@/lib/model/queries';
import { Monitor } from '@/lib/monitor/monitor';
import { MINUTE, T0 } from '@/testing/objects';
import { DemoFeed } from './demo-feed';

let monitor;
const findings = (state) =>
  monitor.read.findings(findingsQuery.parse({ state, limit: 1000 })).items;

beforeAll(() => {
  vi.useFakeTimers({ now: T0 });
  monitor = new Monitor(new DemoFeed('demo', [], () => Date.now()), () => undefined);
  monitor.start();
});

afterAll(() => {
  monitor.stop();
  vi.useRealTimers();
});

test('on first sight it has every role, a full hour of history, and trouble to look at', () => {
  const { locks } = monitor.read.summary().clusters[0];
  expect(locks.election).toMatchObject({ renewing: 28, expired: 1, dormant: 1 });
  expect(locks.node).toMatchObject({ renewing: 23, expired: 1 });
  expect([locks.heartbeat.renewing, locks.mutex.held]).toEqual([4, 2]);
  expect(
    findings('open')
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(['leaderless', 'node-heartbeat-lost']);

  const past = monitor.read.lockHistory({ namespace: 'kube-system', name: 'kube-scheduler' }, {});
  expect(past.renewals.length).toBeGreaterThan(1600);
  expect(past.terms.map(({ ending }) => ending)).toEqual(
    expect.arrayContaining(['expired', 'released']),
  );
  expect(past.blind).toHaveLength(1);
});

test('trouble keeps happening, and only those that it strikes are called leaderless', () => {
  vi.advanceTimersByTime(30 * MINUTE);
  const recent = findings('all').filter(({ openedAt }) => Date.parse(openedAt) > T0 + 15 * MINUTE);
  expect(new Set(recent.map(({ kind }) => kind))).toEqual(
    new Set(['leaderless', 'renewal-late', 'node-heartbeat-lost']),
  );
  const leaderless = findings('all').filter(({ kind }) => kind === 'leaderless');
  expect(new Set(leaderless.map(({ locks }) => locks[0].name))).toEqual(
    new Set(['cert-manager-controller', 'operator.keda.sh', 'db9c8771.cnpg.io']),
  );
});
