import { spawnSync } from 'node:child_process';
import { ensureBuilt } from './ensure.js';
import { fail, ROOT } from './run.js';
import { ensureBrowser, ensurePrograms, INSTALL_HINT } from './test-programs.js';

await ensureBuilt();
if (!(await ensureBrowser())) fail('No browser could be installed. Put chromium on PATH.');
const missing = ensurePrograms();
if (missing.length > 0) fail(`The benchmarks need ${missing.join(', ')}.\n${INSTALL_HINT}`);

const args = ['--expose-gc', '--import', 'tsx', 'bench/main.ts', ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' }).status ?? 1);
