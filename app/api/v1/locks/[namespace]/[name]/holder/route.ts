import { lockKey, type LockName } from '@/lib/model/names';
import { clusterQuery } from '@/lib/model/queries';
import { json, notFound, route, type Call } from '@/lib/server/route';

export const GET = route(clusterQuery, async ({ monitor, params }: Call<unknown, LockName>) =>
  (await monitor.archive.lock(params))
    ? json(monitor.advisor.holder(params))
    : notFound(`No lock ${lockKey(params)} has been seen.`),
);
