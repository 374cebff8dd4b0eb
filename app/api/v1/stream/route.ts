import { streamQuery } from '@/lib/model/queries';
import { route } from '@/lib/server/route';

const headers = {
  'Content-Type': 'text/event-stream; charset=utf-8',
  // Compression and nginx would each hold events back until they had a buffer full.
  'Cache-Control': 'no-cache, no-transform',
  'X-Accel-Buffering': 'no',
};

export const GET = route(
  streamQuery,
  ({ monitor, query, signal }) => new Response(monitor.hub.open(query, signal), { headers }),
);

/** Without this, a HEAD would open a stream that nobody reads. */
export function HEAD(): Response {
  return new Response(null, { headers });
}
