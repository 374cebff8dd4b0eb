import { migrationQuery } from '@/lib/model/queries';
import { json, route } from '@/lib/server/route';

export const GET = route(migrationQuery, ({ monitor, query }) =>
  json(monitor.advisor.migration(query)),
);
