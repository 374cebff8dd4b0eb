import type { z } from 'zod';
import { getMonitor } from '@/lib/monitor/accessor';
import type { Monitor } from '@/lib/monitor/monitor';

const NO_STORE = { 'Cache-Control': 'no-store' };

export function json(body: unknown, status = 200): Response {
  return Response.json(body, { status, headers: NO_STORE });
}

function failure(status: number, code: string, message: string): Response {
  return json({ error: { code, message } }, status);
}

export function notFound(message: string): Response {
  return failure(404, 'not-found', message);
}

/** `name` is made safe for the header. */
export function download({
  name,
  type,
  text,
}: {
  name: string;
  type: string;
  text: string;
}): Response {
  const headers = {
    ...NO_STORE,
    'Content-Type': `${type}; charset=utf-8`,
    'Content-Disposition': `attachment; filename="${name.replace(/[^\w.-]+/g, '_')}"`,
  };
  return new Response(text, { headers });
}

export interface Call<Query, Params> {
  monitor: Monitor;
  query: Query;
  params: Params;
  signal: AbortSignal;
}

/** A GET handler whose query string is checked first. An empty parameter counts as left out. */
export function route<Query extends { cluster?: string | undefined }, Params>(
  schema: z.ZodType<Query>,
  answer: (call: Call<Query, Params>) => Response | Promise<Response>,
) {
  return async (request: Request, context: { params: Promise<Params> }): Promise<Response> => {
    const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== '');
    const repeated = given.find(
      ([name], index) => given.findIndex(([each]) => each === name) < index,
    );
    if (repeated) return failure(400, 'invalid-query', `${repeated[0]}: can be given only once`);

    const parsed = schema.safeParse(Object.fromEntries(given));
    if (!parsed.success) {
      const faults = parsed.error.issues.map(
        ({ path, message }) => `${path.join('.')}: ${message}`,
      );
      return failure(400, 'invalid-query', [...new Set(faults)].join('; '));
    }

    const monitor = getMonitor();
    const { cluster = monitor.read.cluster } = parsed.data;
    if (cluster !== monitor.read.cluster) {
      return notFound(`The cluster ${cluster} is not watched here, only ${monitor.read.cluster}.`);
    }
    const params = await context.params;
    return answer({ monitor, query: parsed.data, params, signal: request.signal });
  };
}
