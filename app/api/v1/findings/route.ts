import { findingsQuery } from '@/lib/model/queries';
import { json, route } from '@/lib/server/route';

export const GET = route(findingsQuery, async ({ monitor, query }) =>
  json(await monitor.archive.findings(query)),
);
