import { once } from 'node:events';
import type { RequestListener, Server } from 'node:http';
import { isIPv6 } from 'node:net';
import { ConfigError } from '@/lib/config/config-error';
import { describeError } from '@/lib/model/errors';
import type { HandleRequest } from './web-app';

/** A kubelet's probes and Prometheus need not know the prefix. */
const MACHINE_PATHS = new Set(['/healthz', '/readyz', '/metrics']);

export function routeRequests(handle: HandleRequest, basePath: string): RequestListener {
  return (request, response) => {
    const [path = '/'] = (request.url ?? '/').split('?');
    const refuse = (status: number, code: string, message: string, headers = {}) => {
      response.writeHead(status, { 'Content-Type': 'application/json', ...headers });
      response.end(JSON.stringify({ error: { code, message } }));
    };

    if (request.method !== 'GET' && request.method !== 'HEAD') {
      const message = 'leasewatch changes nothing, so it answers only GET.';
      refuse(405, 'method-not-allowed', message, { Allow: 'GET, HEAD' });
    } else if (!isDecodable(path)) {
      refuse(400, 'invalid-path', 'The path has a % that begins no valid escape.');
    } else if (path === basePath || path.startsWith(`${basePath}/`)) {
      void handle(request, response);
    } else if (MACHINE_PATHS.has(path)) {
      request.url = basePath + path;
      void handle(request, response);
    } else if (path === '/') {
      response.writeHead(302, { Location: basePath }).end();
    } else {
      refuse(404, 'not-found', `leasewatch is served under ${basePath}.`);
    }
  };
}

function isDecodable(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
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
): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const cause = describeError(error);
    throw new ConfigError(
      `Cannot listen on ${hostInUrl(host)}:${port} (${cause}). Try another --port or --host.`,
    );
  }
  const address = server.address();
  return originOf({ host, port: typeof address === 'object' && address ? address.port : port });
}
