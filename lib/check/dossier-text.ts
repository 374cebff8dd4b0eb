import type { AuditReport, Dossier, LockCalls } from '@/lib/model/dossier';
import { describeFailures, formatShare } from '@/lib/model/dossier-words';
import { lockKey } from '@/lib/model/names';
import { formatDuration } from '@/lib/model/time';
import { listSome, plural } from '@/lib/model/words';
import { table } from './table';

const MAX_ROWS = 20;

function firstOf(headings: string[], rows: string[][]): string[] {
  const more = rows.length - MAX_ROWS;
  const lines = table(headings, rows.slice(0, MAX_ROWS));
  return more > 0 ? lines.toSpliced(-1, 0, `And ${more} more, which --output json has.`) : lines;
}

function lockRow(lock: LockCalls): string[] {
  const { latencyMs, leader, standbys, writes } = lock;
  return [
    lockKey(lock),
    String(writes),
    ...[latencyMs?.p50, latencyMs?.p99, latencyMs?.max].map((ms) =>
      ms === undefined ? '-' : formatDuration(ms),
    ),
    describeFailures(lock),
    leader?.name ?? '-',
    listSome(standbys.map(({ name }) => name)) || '-',
  ];
}

export function describeAudit({ calls, leaseCalls, accounts, locks }: AuditReport): string[] {
  return [
    `The audit log has ${plural(calls, 'request')}, and ${leaseCalls.toLocaleString('en')} are for leases (${formatShare(leaseCalls, calls)}).`,
    '',
    ...firstOf(
      ['ACCOUNT', 'REQUESTS', 'FOR LEASES'],
      accounts.map((each) => [each.account, String(each.calls), String(each.leaseCalls)]),
    ),
    ...firstOf(
      ['LOCK', 'WRITES', 'MEDIAN', 'P99', 'SLOWEST', 'FAILURES', 'LEADER', 'STANDBYS'],
      locks.map(lockRow),
    ),
  ];
}

export function describeFiles({ files }: Dossier): string[] {
  return firstOf(
    ['READ AS', 'USED', 'SKIPPED', 'FILE'],
    files.map(({ kind, used, skipped, path }) => [kind, String(used), String(skipped), path]),
  );
}
