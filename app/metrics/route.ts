import { clusterQuery } from '@/lib/model/queries';
import { route } from '@/lib/server/route';

export const GET = route(clusterQuery, async ({ scrape }) => {
  const { contentType, text } = await scrape();
  return new Response(text, {
    headers: { 'Content-Type': contentType, 'Cache-Control': 'no-store' },
  });
});
