import { viewQuery } from '@/lib/model/queries';
import { json, route } from '@/lib/server/route';

export const GET = route(viewQuery, ({ monitor, query }) => json(monitor.read.view(query)));
