// A lock's history, as the things to draw on one time axis.

import type { LockHistory, Term } from '@/lib/model/history';
import { MINUTE_MS } from '@/lib/model/time';
import { clip, type Span } from './scales';

const SHORTEST_AXIS_MS = MINUTE_MS;

export interface Point {
  at: number;
  gapMs: number | null;
  writeDelayMs: number | null;
}

export type Stretch = Span & ({ type: 'term'; term: Term } | { type: 'leaderless' });

export interface Timeline {
  axis: Span;
  points: Point[];
  stretches: Stretch[];
  unseen: (Span & { why: string })[];
}

/** Whether the time after this term is known to have had no leader. */
export function leavesVacancy({ ending }: Term): boolean {
  return ending === 'expired' || ending === 'released' || ending === 'gave-up';
}

export function toTimeline(history: LockHistory, deletedAt: string | null): Timeline {
  const end = Date.parse(history.to);
  const watchedSince = Date.parse(history.watchedSince);
  // Soon after a start, a long axis would be nearly all hatching.
  const start = Math.max(Date.parse(history.from), Math.min(watchedSince, end - SHORTEST_AXIS_MS));
  const axis = { start, end };
  const orEnd = (timestamp: string | null | undefined) => (timestamp ? Date.parse(timestamp) : end);

  const unseen = [
    { start, end: watchedSince, why: 'leasewatch was not running.' },
    ...history.blind.map((each) => ({
      start: Date.parse(each.start),
      end: orEnd(each.end),
      why: each.message,
    })),
  ].flatMap((span) => clip(span, axis));

  const stretches = history.terms.flatMap((term, index): Stretch[] => {
    const held: Stretch = {
      type: 'term',
      term,
      start: Date.parse(term.start),
      end: orEnd(term.end),
    };
    const nextStart = orEnd(history.terms[index + 1]?.start ?? deletedAt);
    return leavesVacancy(term)
      ? [held, { type: 'leaderless', start: held.end, end: nextStart }]
      : [held];
  });

  // A point with no values breaks the line, which must not bridge time that we could not see.
  const breaks = unseen.map((span) => ({ at: span.end - 1, gapMs: null, writeDelayMs: null }));
  const renewals = history.renewals.map((renewal) => ({ ...renewal, at: Date.parse(renewal.at) }));
  return {
    axis,
    points: [...renewals, ...breaks].sort((a, b) => a.at - b.at),
    stretches: stretches.flatMap((stretch) => clip(stretch, axis)),
    unseen,
  };
}
