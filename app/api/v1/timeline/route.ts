import { timelineQuery } from '@/lib/model/queries';
import { json, route } from '@/lib/server/route';

export const GET = route(timelineQuery, async ({ monitor, query }) =>
  json(await monitor.archive.timeline(query)),
);
