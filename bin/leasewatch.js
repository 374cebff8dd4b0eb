#!/usr/bin/env node
import { existsSync } from 'node:fs';

const cli = new URL('../dist/cli.js', import.meta.url);
if (!existsSync(cli)) {
  console.error(
    'leasewatch has not been built. In a checkout, run `npm run build`. From a git URL, install it again without --ignore-scripts.',
  );
  process.exit(2);
}
await import(cli);
