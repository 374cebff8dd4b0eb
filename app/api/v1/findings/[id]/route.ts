import { clusterQuery } from '@/lib/model/queries';
import { json, notFound, route, type Call } from '@/lib/server/route';

export const GET = route(
  clusterQuery,
  async ({ monitor, params }: Call<unknown, { id: string }>) => {
    const finding = await monitor.archive.finding(params.id);
    return finding ? json(finding) : notFound(`There is no finding ${params.id}.`);
  },
);
