import { fleetQuery } from '@/lib/model/queries';
import { json, wideRoute } from '@/lib/server/route';

export const GET = wideRoute(fleetQuery, async ({ reach, query }) =>
  json(await reach.fleet(query)),
);
