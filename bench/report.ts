import { cpus } from 'node:os';
import { formatDuration } from '../lib/model/time';

/** The median, and the range. */
export function spread(samplesMs) {
  const sorted = samplesMs.toSorted((a, b) => a - b).map(formatDuration);
  return `${sorted[sorted.length >> 1]} (${sorted[0]} to ${sorted.at(-1)})`;
}

/** Prints rows as Markdown, ready for docs/performance.md. */
export function printTable(rows) {
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node.js ${process.version}\n`);
  for (const row of [['Measure', 'Result'], ['---', '---'], ...rows])
    console.log(`| ${row.join(' | ')} |`);
}
