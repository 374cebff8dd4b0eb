import { ensureInstalled } from './ensure.js';

ensureInstalled();
const { bundle } = await import('./bundle.js');
await bundle('lib/cli/main-dev.ts', '.cache/dev/cli.js', { external: ['next'], sourcemap: true });
await import('../.cache/dev/cli.js');
