import { useDisplayParams } from './params';
import { withQuery, type Query } from './paths';

/** Builds links that keep the reader's zone and theme. */
export function useHref(): (path: string, query?: Query) => string {
  const [{ tz, theme }] = useDisplayParams();
  const kept = { tz: tz === 'utc' ? null : tz, theme: theme === 'system' ? null : theme };
  return (path, query) => withQuery(path, { ...query, ...kept });
}
