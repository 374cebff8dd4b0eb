import { openDevApp } from '@/lib/server/dev-app';
import { run } from './program';

await run(process.argv.slice(2), (basePath, server) => openDevApp(process.cwd(), basePath, server));
