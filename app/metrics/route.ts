import { clusterQuery } from '@/lib/model/queries';
import { route } from '@/lib/server/route';

function plain({ contentType, text }: { contentType: string; text: string }): Response {
  return new Response(text, {
    headers: { 'Content-Type': contentType, 'Cache-Control': 'no-store' },
  });
}

export const GET = route(
  clusterQuery,
  async ({ reach, monitor }) => plain(await reach.scrape([monitor])),
  async ({ reach, views }) => plain(await reach.scrape(views)),
);
