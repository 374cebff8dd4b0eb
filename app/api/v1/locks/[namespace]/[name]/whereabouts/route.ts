import type { LockName } from '@/lib/model/names';
import { clusterQuery } from '@/lib/model/queries';
import { json, route, type Call } from '@/lib/server/route';

export const GET = route(clusterQuery, async ({ monitor, params }: Call<unknown, LockName>) =>
  json(await monitor.archive.whereabouts(params)),
);
