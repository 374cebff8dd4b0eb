import { ensureBuilt } from './ensure.js';
import { stopWithParent } from './run.js';

stopWithParent();
await ensureBuilt();
// npm runs scripts in the project's root. A relative path means where the user typed it.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../bin/leasewatch.js');
