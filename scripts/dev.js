import { ensureInstalled } from './ensure.js';
import { stopWithParent } from './run.js';

stopWithParent();
ensureInstalled();
const { bundle } = await import('./bundle.js');
await bundle('lib/cli/main-dev.ts', '.cache/dev/cli.js', {
  external: ['next', 'libsql'],
  sourcemap: true,
});
await import('../.cache/dev/cli.js');
