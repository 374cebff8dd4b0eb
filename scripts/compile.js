import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './bundle.js';
import { announce, attemptTool, fail, ROOT } from './run.js';

/** Makes `dist/`, which needs only libsql to run: the command, and the web app beside it. */
export async function compile() {
  const web = join(ROOT, 'dist', 'web');
  rmSync(join(ROOT, 'dist'), { recursive: true, force: true });

  announce('Building the web app');
  if (!attemptTool('next/dist/bin/next', ['build'], { NODE_ENV: 'production' })) {
    fail('The web app could not be built. Next.js says why above.');
  }
  const copy = (from, to) => cpSync(join(ROOT, '.next', from), join(web, to), { recursive: true });
  copy('standalone/.next', '.next');
  copy('standalone/node_modules', 'node_modules');
  copy('static', '.next/static');

  announce('Building the server');
  // The source stays in memory. Names are kept, for stack traces and profiles.
  const compact = { minifyWhitespace: true, legalComments: 'external', lineLimit: 120 };
  await bundle('lib/cli/main.ts', 'dist/cli.js', { external: ['libsql'], ...compact });
}
