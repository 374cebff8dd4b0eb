import './heap';
import { join } from 'node:path';
import { openBuiltApp } from '@/lib/server/built-app';
import { run } from './program';

await run(process.argv.slice(2), (basePath) =>
  openBuiltApp(join(import.meta.dirname, 'web'), basePath),
);
