import { ensureBuilt } from './ensure.js';
import { announce, attemptTool, fail } from './run.js';
import { ensurePrograms, INSTALL_HINT } from './test-programs.js';

const BENCHMARKS = ['reaction', 'store'];

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !BENCHMARKS.includes(name));
if (unknown.length > 0)
  fail(`There is no ${unknown.join(', ')}. Choose from: ${BENCHMARKS.join(', ')}.`);

await ensureBuilt();
const missing = ensurePrograms();
if (missing.length > 0) fail(`The benchmarks need ${missing.join(', ')}.\n${INSTALL_HINT}`);

for (const name of asked.length > 0 ? asked : BENCHMARKS) {
  announce(name);
  if (!attemptTool('tsx/dist/cli.mjs', [`bench/${name}.ts`])) fail(`${name} failed.`);
}
