// npm runs this before it packs, after it clones a git URL, and after a plain install in a
// checkout. Only the last needs no build: the scripts that use one make it.

import { relative } from 'node:path';
import { ensureBuilt } from './ensure.js';
import { ROOT } from './run.js';

const { INIT_CWD = ROOT, npm_command: command } = process.env;
const isInCheckout = relative(ROOT, INIT_CWD) === '';

if (!isInCheckout || !['install', 'ci'].includes(command)) await ensureBuilt();
