import type { Finding } from '@/lib/model/finding';
import type { Lock } from '@/lib/model/lock';
import { lockKey, shortHolder } from '@/lib/model/names';
import { formatDuration } from '@/lib/model/time';
import { ROLES, STATUSES } from '@/lib/model/vocabulary';
import type { Outcome, Report } from './verdict';

const MAX_CELL_LENGTH = 70;

/** Text from a cluster must not move the cursor, or colour the terminal. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, '?');
}

/** Aligned as kubectl aligns. Only the last column may be long. */
function table(headings: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  const shorten = (cell: string) =>
    cell.length > MAX_CELL_LENGTH ? `${cell.slice(0, MAX_CELL_LENGTH - 1)}…` : cell;
  const all = [headings, ...rows].map((row) =>
    row.map((cell, index) => printable(index < row.length - 1 ? shorten(cell) : cell)),
  );
  const widths = headings.map((_, index) =>
    all.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), 0),
  );
  return [
    ...all.map((row) =>
      row
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join('  ')
        .trimEnd(),
    ),
    '',
  ];
}

const clock = (timestamp: string) => timestamp.slice(11, 19);
const between = (from: string, to: string) => formatDuration(Date.parse(to) - Date.parse(from));

function lockRow(lock: Lock, now: string): string[] {
  const { status, silentSince, leaseDurationSeconds, holder } = lock;
  return [
    `${lock.deletedAt === null ? status : 'deleted'}${lock.ignoredBy ? ' (ignored)' : ''}`,
    lockKey(lock),
    silentSince === null ? '-' : between(silentSince, now),
    leaseDurationSeconds === null ? '-' : formatDuration(leaseDurationSeconds * 1000),
    String(lock.leaderChanges),
    holder === null ? '-' : shortHolder(holder),
  ];
}

function findingRow(
  { severity, kind, since, resolvedAt, summary, resolution }: Finding,
  now: string,
): string[] {
  const state = resolvedAt === null ? 'open' : 'resolved';
  return [
    severity,
    kind,
    state,
    clock(since),
    between(since, resolvedAt ?? now),
    `${summary} ${resolution ?? ''}`,
  ];
}

function conclusion({ result, matches, failOn }: Outcome): string {
  const asked = `--fail-on ${failOn.join(', ')}`;
  if (result === 'cannotJudge') return 'Could not judge.';
  if (result === 'ok') return `Passed: no finding matches ${asked}.`;
  return `Failed: ${matches.length === 1 ? '1 finding matches' : `${matches.length} findings match`} ${asked}.`;
}

export function toText(report: Report, outcome: Outcome): string {
  const { cluster, from, to, locks, terms, findings } = report;
  const counts = ROLES.map(
    (role) => [role, locks.filter((lock) => lock.role === role).length] as const,
  )
    .filter(([, count]) => count > 0)
    .map(([role, count]) => `${role} ${count}`);
  const elections = locks
    .filter(({ role }) => role === 'election')
    .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  const ended = terms.flatMap((term) =>
    term.end === null
      ? []
      : [
          [
            lockKey(term),
            clock(term.end),
            between(term.start, term.end),
            term.ending ?? '',
            shortHolder(term.holder),
          ],
        ],
  );
  return [
    printable(
      `${cluster}, for ${between(from, to)} from ${from.slice(0, 10)} ${clock(from)} UTC. Locks: ${counts.join(', ') || 'none'}.`,
    ),
    '',
    ...table(
      ['STATUS', 'ELECTION', 'SILENCE', 'DURATION', 'CHANGES', 'HOLDER'],
      elections.map((lock) => lockRow(lock, to)),
    ),
    ...table(['TERM OF', 'ENDED', 'AFTER', 'ENDING', 'HOLDER'], ended),
    ...table(
      ['SEVERITY', 'FINDING', 'STATE', 'SINCE', 'FOR', 'WHAT HAPPENED'],
      findings.map((finding) => findingRow(finding, to)),
    ),
    conclusion(outcome),
  ].join('\n');
}
