import { clusterQuery } from '@/lib/model/queries';
import { json, route } from '@/lib/server/route';

export const GET = route(
  clusterQuery,
  ({ monitor }) => json({ items: monitor.read.sources() }),
  ({ views, undecided }) =>
    json({ items: views.flatMap(({ read }) => read.sources()), undecidedClusters: undecided }),
);
