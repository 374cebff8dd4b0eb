import { matchesSearch } from '@/lib/model/finding-filter';
import { compareClusters, type Fleet, type FleetCluster } from '@/lib/model/fleet';
import type { FleetQuery } from '@/lib/model/queries';

export function rankClusters(
  clusters: FleetCluster[],
  { cluster, q, state, watched, limit }: FleetQuery,
): Pick<Fleet, 'items' | 'total' | 'states'> {
  const states = { critical: 0, unknown: 0, warning: 0, neutral: 0, ok: 0 };
  for (const each of clusters) states[each.state] += 1;
  const matching = clusters.filter(
    (each) =>
      (cluster ?? each.name) === each.name &&
      (state ?? each.state) === each.state &&
      (watched === 'anywhere' || each.instance === null) &&
      matchesSearch(q, each.name),
  );
  return { items: matching.sort(compareClusters).slice(0, limit), total: matching.length, states };
}
