#!/usr/bin/env node
import { existsSync } from 'node:fs';

const cli = new URL('../dist/cli.js', import.meta.url);
if (!existsSync(cli)) {
  console.error('leasewatch has not been built. Run `npm run build` in its folder.');
  process.exit(2);
}
await import(cli);
