import { useClusterParam, useDisplayParams } from './params';
import { withQuery, type Query } from './paths';

/** Builds links that keep the reader's zone and theme, and the cluster unless they name one. */
export function useHref(): (path: string, query?: Query) => string {
  const [{ tz, theme }] = useDisplayParams();
  const cluster = useClusterParam();
  const kept = { tz: tz === 'utc' ? null : tz, theme: theme === 'system' ? null : theme };
  return (path, query) => withQuery(path, { cluster, ...query, ...kept });
}
