// Holds the engine against a simulation that knows the truth, for one cluster-hour from each seed.
// `npx tsx bench/faults.ts FIRST LAST` runs other seeds.

import { audit } from '../testing/simulation/audit';
import { simulate } from '../testing/simulation/simulate';
import { printTable } from './report';

const [first = 1, last = process.argv[2] ? first : 1000] = process.argv.slice(2).map(Number);
const totals = { writes: 0, troubles: 0, criticalFindings: 0, outages: 0, endings: 0, faults: 0 };

for (let seed = first; seed <= last; seed++) {
  const run = simulate(seed);
  const { faults, checked } = audit(run);
  for (const fault of faults) console.log(`Seed ${seed}: ${fault}`);
  const { log, troubles } = run.truth;
  const counts = {
    ...checked,
    writes: log.length,
    troubles: troubles.length,
    faults: faults.length,
  };
  for (const key of Object.keys(totals)) totals[key] += counts[key];
}

printTable(
  [
    ['Cluster-hours', last - first + 1],
    ['Writes', totals.writes],
    ['Troubles', totals.troubles],
    ['Critical findings checked', totals.criticalFindings],
    ['Outages in clear sight', totals.outages],
    ['Endings in clear sight', totals.endings],
    ['Wrong verdicts', totals.faults],
  ].map(([name, count]) => [name, count.toLocaleString('en')]),
);
process.exitCode = totals.faults === 0 ? 0 : 1;
