import type { Span } from '@/lib/model/spans';
import { SECOND_MS } from '@/lib/model/time';
import { withQuery, type Query } from '../url/paths';
import { parseAsInstant } from '../url/range';

/** A screen: its path under the dashboard's address, and its query. */
export interface Place {
  base: string;
  path: string;
  query: Query;
}

const FRAME_HEIGHT = 600;

function linkTo({ base, path, query }: Place, changes: Query): string {
  // Next.js would redirect `/prefix/`, and an ingress may not match it.
  return withQuery(base + (path === '/' ? '' : path), { ...query, embed: null, ...changes });
}

/** Follows the present. A range such as the last hour is kept, and fixed times are not. */
export function liveLink(place: Place): string {
  return linkTo(place, { from: null, to: null });
}

/** Shows the same stretch tomorrow. */
export function rangeLink(place: Place, { start, end }: Span): string {
  const toSecond = (round: (seconds: number) => number, at: number) =>
    parseAsInstant.serialize(round(at / SECOND_MS) * SECOND_MS);
  return linkTo(place, {
    range: null,
    from: toSecond(Math.floor, start),
    to: toSecond(Math.ceil, end),
  });
}

export function frameOf(place: Place): string {
  // A URL's own escaping leaves only the ampersand for HTML to misread.
  const src = new URL(linkTo(place, { embed: 1 })).href.replaceAll('&', '&amp;');
  return `<iframe src="${src}" title="leasewatch" width="100%" height="${FRAME_HEIGHT}"></iframe>`;
}
