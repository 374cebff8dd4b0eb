import { costQuery } from '@/lib/model/queries';
import { json, route } from '@/lib/server/route';

export const GET = route(costQuery, ({ monitor, query }) => json(monitor.advisor.cost(query)));
