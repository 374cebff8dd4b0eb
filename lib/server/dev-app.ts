import type { Server } from 'node:http';
import next from 'next';
import type { HandleRequest } from './web-app';

/** Serves the source, and reloads pages as they are edited. */
export async function openDevApp(
  dir: string,
  basePath: string,
  httpServer: Server,
): Promise<HandleRequest> {
  process.env.LEASEWATCH_BASE_PATH = basePath;
  const app = next({ dir, dev: true, httpServer });
  await app.prepare();
  return app.getRequestHandler();
}
