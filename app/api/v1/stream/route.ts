import { streamQuery } from '@/lib/model/queries';
import { refuse, route } from '@/lib/server/route';

const headers = {
  'Content-Type': 'text/event-stream; charset=utf-8',
  // Compression and nginx would each hold events back until they had a buffer full.
  'Cache-Control': 'no-cache, no-transform',
  'X-Accel-Buffering': 'no',
};

export const GET = route(streamQuery, ({ openStream, query, signal }) => {
  const stream = openStream(query, signal);
  return 'code' in stream ? refuse(stream) : new Response(stream, { headers });
});

/** Without this, a HEAD would open a stream that nobody reads. */
export function HEAD(): Response {
  return new Response(null, { headers });
}
