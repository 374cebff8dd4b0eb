// How fast the database grows on a large cluster, and how long a month of one lock takes to load.

import { sql } from 'kysely';
import { Sandbox } from '../e2e/harness/processes';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../lib/model/time';
import { printTable } from './report';
import { simulateCluster } from './simulated-cluster';

const MEASURED_HOURS = 4;
const FAILOVERS = 30;
const QUERIES = 101;

const sandbox = new Sandbox();
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

async function sizeOf({ db, history }) {
  await history.save();
  const { rows } = await sql`select page_count * page_size as bytes
    from pragma_page_count(), pragma_page_size()`.execute(db);
  return rows[0].bytes;
}

async function routineGrowth() {
  const cluster = await simulateCluster(sandbox.path('large.db'), { nodes: 5000, elections: 200 });
  // Each lock's own row and its first summaries are no part of the daily growth.
  await cluster.run(MINUTE_MS);
  await cluster.coast(15 * MINUTE_MS);
  const before = await sizeOf(cluster);
  await cluster.coast(MEASURED_HOURS * HOUR_MS);
  const grown = (await sizeOf(cluster)) - before;
  await cluster.history.close();
  return [
    ['Size at the start', megabytes(before)],
    [`Growth in ${MEASURED_HOURS} quiet hours`, megabytes(grown)],
    ['Growth in a quiet day', megabytes((grown * 24) / MEASURED_HOURS)],
  ];
}

async function timeQuery({ archive, now }, lengthMs) {
  const lock = { namespace: 'apps', name: 'controller-0' };
  const timesMs = [];
  let history;
  for (let count = 0; count < QUERIES; count++) {
    const startedAt = performance.now();
    history = await archive.lockHistory(lock, { from: now() - lengthMs });
    JSON.stringify(history);
    timesMs.push(performance.now() - startedAt);
  }
  const medianMs = timesMs.sort((a, b) => a - b)[QUERIES >> 1];
  return `${medianMs.toFixed(1)} ms (points: ${history.renewals.length}, terms: ${history.terms.length})`;
}

async function oneElection() {
  const cluster = await simulateCluster(sandbox.path('month.db'), { nodes: 0, elections: 1 });
  const crashEveryMs = 6 * MINUTE_MS;
  await cluster.run(crashEveryMs);
  const before = await sizeOf(cluster);
  await cluster.run(FAILOVERS * crashEveryMs, { crashEveryMs });
  const eachBytes = ((await sizeOf(cluster)) - before) / FAILOVERS;
  const { total } = await cluster.archive.findings({ state: 'all', limit: 1 });
  if (total < FAILOVERS) throw new Error(`${FAILOVERS} failovers raised only ${total} findings.`);

  await cluster.coast(30 * DAY_MS - FAILOVERS * crashEveryMs);
  const rows = [
    ['Growth for each failover', `${(eachBytes / 1000).toFixed(0)} kB`],
    ['1 hour of one lock', await timeQuery(cluster, HOUR_MS)],
    ['30 days of one lock', await timeQuery(cluster, 30 * DAY_MS)],
  ];
  await cluster.history.close();
  return rows;
}

try {
  printTable([...(await routineGrowth()), ...(await oneElection())]);
} finally {
  await sandbox.close();
}
