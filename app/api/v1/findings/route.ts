import { findingsQuery } from '@/lib/model/queries';
import { json, route } from '@/lib/server/route';

export const GET = route(findingsQuery, ({ monitor, query }) => json(monitor.read.findings(query)));
