import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { isIPv6 } from 'node:net';
import { ConfigError, describeError } from '@/lib/model/errors';
import { SECOND_MS } from '@/lib/model/time';

/** A stream writes every second, so only a client that has stopped reading leaves it still. */
const STILL_MS = 30 * SECOND_MS;

/** A server that drops a connection on which nothing has moved for a while. */
export function createHttpServer(stillMs = STILL_MS): Server {
  return createServer().setTimeout(stillMs);
}

function hostInUrl(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

export function originOf({ host, port }: { host: string; port: number }): string {
  return `http://${hostInUrl(host)}:${port}`;
}

/** Returns the origin that it listens on. */
export async function listen(
  server: Server,
  { host, port }: { host: string; port: number },
  portFlag = '--port',
): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const cause = describeError(error);
    throw new ConfigError(
      `Cannot listen on ${hostInUrl(host)}:${port} (${cause}). Try another ${portFlag} or --host.`,
    );
  }
  const address = server.address();
  return originOf({ host, port: typeof address === 'object' && address ? address.port : port });
}
