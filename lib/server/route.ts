import type { z } from 'zod';
import { getDesk } from '@/lib/access/accessor';
import type { Visit } from '@/lib/access/desk';
import type { Lens } from '@/lib/access/lens';
import type { Refusal } from '@/lib/access/refusal';
import { strays } from '@/lib/access/tripwire';

const NO_STORE = { 'Cache-Control': 'no-store' };

export function json(body: unknown): Response {
  return Response.json(body, { headers: NO_STORE });
}

export function refuse({ status, headers, ...error }: Refusal): Response {
  return Response.json({ error }, { status, headers: { ...NO_STORE, ...headers } });
}

function failure(status: number, code: string, message: string): Response {
  return refuse({ status, code, message });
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

export interface Call<Query, Params> extends Visit {
  query: Query;
  params: Params;
  signal: AbortSignal;
}

/**
 * A GET handler whose query string is checked first, and which can read only what its user may see.
 * An empty parameter counts as left out.
 */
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

    const visit = await getDesk().admit(request.headers);
    if ('code' in visit) return refuse(visit);
    const { monitor } = visit;
    const { cluster = monitor.read.cluster } = parsed.data;
    if (cluster !== monitor.read.cluster) {
      return notFound(`The cluster ${cluster} is not watched here, only ${monitor.read.cluster}.`);
    }
    const params = await context.params;
    const response = await answer({ ...visit, query: parsed.data, params, signal: request.signal });
    return monitor.lens.seesEverything ? response : vetted(response, monitor.lens);
  };
}

/** What is hidden and what does not exist get the same answer. A route that got past the lens gets none. */
async function vetted(response: Response, { grant }: Lens): Promise<Response> {
  if (response.status === 404)
    return notFound('There is no such thing in the namespaces where you may list leases.');
  const isJson = response.headers.get('Content-Type')?.startsWith('application/json');
  if (!isJson || !strays(await response.clone().json(), grant)) return response;
  return failure(500, 'withheld', 'The answer went beyond what you may see. This is a bug.');
}
