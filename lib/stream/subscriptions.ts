import type { LockEntry } from '@/lib/engine/lock-table';
import type { Standing } from '@/lib/engine/messages';
import type { Finding } from '@/lib/model/finding';
import { isAbout } from '@/lib/model/finding-filter';
import { lockKey } from '@/lib/model/names';
import type { LockFilter, ViewQuery } from '@/lib/model/queries';
import { SECOND_MS } from '@/lib/model/time';
import type { Reader } from '@/lib/monitor/reader';
import { matchesLock } from '@/lib/monitor/select-locks';
import { encodeEvent } from './connection';

/** An order by worst gap can change with no change of status, so it is also checked by the clock. */
const REORDER_MS = 5 * SECOND_MS;

/** What changed since the last batch. */
export interface Batch {
  locks: { entry: LockEntry; before: Standing; event: () => string }[];
  findings: { finding: Finding; event: string }[];
  /** Whether there was more to it than routine renewals. */
  eventful: boolean;
}

export interface Subscription {
  opening: string;
  eventsFor(batch: Batch): string;
}

/** Each change to a lock that matches, or did until this change, and to the findings in scope. */
export function changeSubscription(asked: LockFilter): Subscription {
  const filter = asked.name === undefined ? { ...asked, role: asked.role ?? 'election' } : asked;
  const isInScope = (finding: Finding) => finding.locks.length === 0 || isAbout(finding, filter);

  return {
    opening: '',
    eventsFor({ locks, findings }) {
      const changed = locks.filter(({ entry: { lock, standing }, before }) =>
        [before, standing].some((each) => matchesLock(filter, lock, each)),
      );
      return [
        ...changed.map(({ event }) => event()),
        ...findings.filter(({ finding }) => isInScope(finding)).map(({ event }) => event),
      ].join('');
    },
  };
}

/** Keeps one screen current: a view, then changes to its rows, and a new view if the rows change. */
export function windowSubscription(read: Reader, query: ViewQuery): Subscription {
  let shown = new Set<string>();
  let outline = '';
  let checkedAt = read.now();

  function viewEvent(): string {
    const view = read.view(query);
    shown = new Set(view.locks.map(lockKey));
    outline = [view.total, ...shown].join();
    return encodeEvent('view', view);
  }

  function rowsChanged(eventful: boolean): boolean {
    if (!eventful && read.now() - checkedAt < REORDER_MS) return false;
    checkedAt = read.now();
    const { entries, total } = read.window(query);
    return outline !== [total, ...entries.map(({ lock }) => lock.key)].join();
  }

  return {
    opening: viewEvent(),
    eventsFor({ locks, findings, eventful }) {
      const findingEvents = findings.map(({ event }) => event).join('');
      if (rowsChanged(eventful)) return findingEvents + viewEvent();

      const lockEvents = locks.filter(({ entry }) => shown.has(entry.lock.key));
      return [
        ...lockEvents.map(({ event }) => event()),
        findingEvents,
        eventful ? encodeEvent('summary', read.summary(query)) : '',
      ].join('');
    },
  };
}
