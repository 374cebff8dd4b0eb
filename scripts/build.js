import { ensureBuilt } from './ensure.js';

await ensureBuilt({ force: true });
