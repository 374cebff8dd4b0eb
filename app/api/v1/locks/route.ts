import { locksQuery } from '@/lib/model/queries';
import { json, route } from '@/lib/server/route';

export const GET = route(locksQuery, ({ monitor, query }) => json(monitor.read.locks(query)));
