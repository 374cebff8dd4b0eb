import type { Change } from '@/lib/engine/messages';
import type { Measured } from '@/lib/health/rhythm';
import type { Finding } from '@/lib/model/finding';
import type { BlindPeriod, LockHistory, Term } from '@/lib/model/history';
import { lockKey, sourceKey, type SourceName } from '@/lib/model/names';
import { DAY_MS, HOUR_MS, toTimestamp } from '@/lib/model/time';

const KEEP_RENEWALS_MS = HOUR_MS;
const KEEP_EVENTS_MS = DAY_MS;
const MAX_RESOLVED_FINDINGS = 10_000;

interface Span {
  start: string;
  end: string | null;
}

export interface Range {
  from: number;
  to: number;
}

/** What happened, in memory: an hour of renewals, and a day of terms, findings and blindness. */
export class History {
  private readonly renewals = new Map<string, Measured[]>();
  private readonly terms = new Map<string, Term[]>();
  private readonly blind = new Map<string, BlindPeriod[]>();
  private readonly findingsById = new Map<string, Finding>();

  constructor(private readonly startedAt: number) {}

  record(change: Change): void {
    switch (change.type) {
      case 'renewal':
        listIn(this.renewals, change.key).push(change.renewal);
        break;
      case 'term':
        upsertLast(listIn(this.terms, lockKey(change.term)), change.term);
        break;
      case 'term-withdrawn':
        listIn(this.terms, lockKey(change.term)).pop();
        break;
      case 'blind':
        upsertLast(listIn(this.blind, sourceKey(change.source)), change.period);
        break;
      case 'finding':
        this.findingsById.set(change.finding.id, change.finding);
        break;
      case 'lock':
      case 'source':
        break;
    }
  }

  ofLock(key: string, source: SourceName, range: Range): LockHistory {
    const from = toTimestamp(range.from);
    const to = toTimestamp(range.to);
    const overlaps = ({ start, end }: Span) => start <= to && (end === null || end >= from);
    return {
      from,
      to,
      watchedSince: toTimestamp(this.startedAt),
      terms: (this.terms.get(key) ?? []).filter(overlaps),
      renewals: (this.renewals.get(key) ?? [])
        .filter(({ at }) => at >= range.from && at <= range.to)
        .map((renewal) => ({ ...renewal, at: toTimestamp(renewal.at) })),
      blind: (this.blind.get(sourceKey(source)) ?? []).filter(overlaps),
    };
  }

  finding(id: string): Finding | undefined {
    return this.findingsById.get(id);
  }

  findings(): Finding[] {
    return [...this.findingsById.values()];
  }

  prune(now: number): void {
    const cutoff = toTimestamp(now - KEEP_EVENTS_MS);
    const isRecent = ({ end }: Span) => end === null || end >= cutoff;
    keepIn(this.renewals, ({ at }) => at >= now - KEEP_RENEWALS_MS);
    keepIn(this.terms, isRecent);
    keepIn(this.blind, isRecent);

    for (const { id, resolvedAt } of this.findingsById.values()) {
      const isSurplus = this.findingsById.size > MAX_RESOLVED_FINDINGS;
      if (resolvedAt !== null && (isSurplus || resolvedAt < cutoff)) this.findingsById.delete(id);
    }
  }
}

function listIn<Item>(lists: Map<string, Item[]>, key: string): Item[] {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  return list;
}

function upsertLast<Item extends Span>(list: Item[], span: Item): void {
  if (list.at(-1)?.start === span.start) list.pop();
  list.push(span);
}

function keepIn<Item>(lists: Map<string, Item[]>, keep: (item: Item) => boolean): void {
  for (const [key, list] of lists) {
    const kept = list.filter(keep);
    if (kept.length === 0) lists.delete(key);
    else lists.set(key, kept);
  }
}
