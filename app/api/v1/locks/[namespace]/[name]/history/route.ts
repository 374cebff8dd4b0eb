import { lockKey, type LockName } from '@/lib/model/names';
import { historyQuery, type HistoryQuery } from '@/lib/model/queries';
import { json, notFound, route, type Call } from '@/lib/server/route';

export const GET = route(
  historyQuery,
  ({ monitor, params, query }: Call<HistoryQuery, LockName>) => {
    const history = monitor.read.lockHistory(params, query);
    return history ? json(history) : notFound(`No lock ${lockKey(params)} has been seen.`);
  },
);
