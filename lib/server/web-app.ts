import type { IncomingMessage, Server, ServerResponse } from 'node:http';

export type HandleRequest = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Loads the Next.js app so that it serves under `basePath`. */
export type OpenWebApp = (basePath: string, server: Server) => Promise<HandleRequest>;
