import type { Term } from '@/lib/model/history';
import { shortHolder } from '@/lib/model/names';
import type { Ending } from '@/lib/model/vocabulary';
import { leavesVacancy } from '../charts/timeline';
import { Tag } from '../ui/badges';
import { Elapsed, Time } from '../ui/time';

const MOST_SHOWN = 50;

const TOLD: Record<Ending, string> = {
  released: 'released it at',
  'gave-up': 'was late, and gave up at',
  expired: 'last renewed at',
  preempted: 'was replaced before expiry, and last renewed at',
  deleted: 'lost it to a deletion, and last renewed at',
  unobserved: 'left while we could not see, some time after',
};

/** Each term in a line, the latest first. */
export function TermList({ terms }: { terms: Term[] }) {
  if (terms.length === 0)
    return <p className="p-4 text-muted">We saw nobody lead in this range.</p>;
  const lines = terms.map((term, index) => ({ term, next: terms[index + 1] })).reverse();
  return (
    <ol className="divide-y">
      {lines.slice(0, MOST_SHOWN).map(({ term, next }) => (
        <li key={term.start} className="px-4 py-2.5">
          <p className="flex items-start justify-between gap-3">
            <span title={term.holder} className="min-w-0 font-medium wrap-anywhere">
              {shortHolder(term.holder)}
            </span>
            <Tag>{term.ending ?? 'current'}</Tag>
          </p>
          <p className="text-muted">
            <Account term={term} next={next} />
          </p>
        </li>
      ))}
      {lines.length > MOST_SHOWN && (
        <li className="px-4 py-2.5 text-muted">And {lines.length - MOST_SHOWN} earlier terms.</li>
      )}
    </ol>
  );
}

function Account({ term, next }: { term: Term; next: Term | undefined }) {
  return (
    <>
      Took the lock at <Time at={term.start} />
      {!term.startObserved && ' by its own account'}
      {term.end !== null && term.ending !== null && (
        <>
          ; {TOLD[term.ending]} <Time at={term.end} />
        </>
      )}
      .
      {term.end !== null && next && leavesVacancy(term) && (
        <>
          {' '}
          Then no leader for <Elapsed since={term.end} until={next.start} />.
        </>
      )}
    </>
  );
}
