// How soon leasewatch speaks, and how soon it stops, on a real control plane with real electors.

import { ControlPlane } from '../e2e/harness/control-plane';
import { serve } from '../e2e/harness/leasewatch';
import { until } from '../e2e/harness/processes';
import { printTable, spread } from './report';

const ROUNDS = 3;
const STREAMS = 50;

const plane = new ControlPlane();
const samples = { start: [], late: [], leaderless: [], exit: [] };

async function round() {
  const lock = { namespace: await plane.createNamespace(), name: 'web' };
  const elector = plane.startElector(plane.sandbox, { ...lock, timings: [15, 10, 2] });
  await until('a leader', () => /successfully acquired lease/i.test(elector.output));

  const startedAt = performance.now();
  const flags = ['--kubeconfig', plane.kubeconfig(), '--namespace', lock.namespace];
  const leasewatch = await serve(plane.sandbox, flags);
  await until('a first status', async () => (await leasewatch.lock(lock)).status === 'renewing');
  samples.start.push(performance.now() - startedAt);

  await until('a cadence', async () => (await leasewatch.lock(lock)).cadenceLearned);
  await elector.stop('SIGKILL');
  const isLeaderless = ({ kind }) => kind === 'leaderless';
  await until('leaderless', async () => (await leasewatch.findings('open')).some(isLeaderless));
  for (const finding of await leasewatch.findings()) {
    const afterMs = Date.parse(finding.openedAt) - Date.parse(finding.since);
    samples[isLeaderless(finding) ? 'leaderless' : 'late'].push(afterMs);
  }

  const open = () => fetch(`${leasewatch.url}/api/v1/stream`);
  const streams = await Promise.all(Array.from({ length: STREAMS }, open));
  const signalledAt = performance.now();
  await Promise.all([leasewatch.stop('SIGTERM'), ...streams.map((stream) => stream.text())]);
  samples.exit.push(performance.now() - signalledAt);
}

try {
  await plane.start();
  for (let count = 0; count < ROUNDS; count++) await round();
} finally {
  await plane.sandbox.close();
}

printTable([
  ['Start of the process to a first status', spread(samples.start)],
  ['Last renewal to `renewal-late`, at 15/10/2', spread(samples.late)],
  ['Last renewal to `leaderless`, at 15/10/2', spread(samples.leaderless)],
  [`SIGTERM to exit, with ${STREAMS} streams open`, spread(samples.exit)],
]);
