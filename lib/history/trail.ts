import { gzipSync } from 'node:zlib';
import type { Measured } from '@/lib/health/rhythm';
import { AFTER_INCIDENT_MS, BEFORE_INCIDENT_MS } from '@/lib/model/incident';
import { MINUTE_MS } from '@/lib/model/time';
import { lockId, type Tables } from './schema';
import { Summarizer, type SummaryRow } from './summarizer';
import type { Queues } from './unsaved';

/** Enough for a replay to learn the lock's cadence before the trouble begins. */
const RECENT_WRITES = { election: 30, other: 5 };
const SAVE_SUMMARIES_AFTER_MS = { election: MINUTE_MS, other: 10 * MINUTE_MS };
const FIELDS_PER_RENEWAL = 4;

type RenewalRow = Tables['renewals'];

/** One lock's recent past, in memory. It saves what a finding makes worth keeping, and summaries. */
export class Trail {
  private readonly id: number;
  /** Flat, at 32 bytes a renewal. NaN stands for null. */
  private renewals: number[] = [];
  private writes: { at: number; line: string }[] = [];
  private lastGist: string | null = null;
  private readonly minutes: Summarizer;
  private readonly hours: Summarizer;
  private pace: keyof typeof RECENT_WRITES = 'other';
  private readonly openFindings = new Set<string>();
  private incidentEndsAt = -Infinity;
  private renewalsSavedUntil = -Infinity;

  constructor(
    key: string,
    private readonly queues: Queues,
  ) {
    this.id = lockId(key);
    const save = (row: SummaryRow) => queues.summaries.put(row);
    this.minutes = new Summarizer(this.id, 1, save);
    this.hours = new Summarizer(this.id, 60, save);
  }

  addRenewal({ at, gapMs, writeDelayMs, abnormal }: Measured, isElection: boolean): void {
    this.pace = isElection ? 'election' : 'other';
    this.renewals.push(at, gapMs ?? NaN, writeDelayMs ?? NaN, Number(abnormal));
    if (abnormal || this.isInIncident(at)) {
      this.queues.renewals.put(this.renewalAt(this.renewals.length - FIELDS_PER_RENEWAL));
    }
    if (this.isInIncident(at)) this.renewalsSavedUntil = at;

    if (gapMs === null) return;
    this.hours.add(at, gapMs, writeDelayMs);
    // Minutes for 5,000 nodes would be nearly all of the database, and nobody would look at them.
    if (isElection) this.minutes.add(at, gapMs, writeDelayMs);
  }

  /** A line of a recording. */
  addLine(at: number, line: string): void {
    this.lastGist = null;
    if (at > this.incidentEndsAt) this.endIncident();
    this.writes.push({ at, line });
    if (this.writes.length <= RECENT_WRITES[this.pace]) return;
    if (this.isInIncident(at)) this.saveWrites();
    else this.writes.shift();
  }

  addUnlessRepeated(at: number, line: string, gist: string): boolean {
    if (gist === this.lastGist) return false;
    this.addLine(at, line);
    this.lastGist = gist;
    return true;
  }

  noteFinding(id: string, since: number, resolvedAt: number | null): void {
    if (resolvedAt === null) {
      if (this.openFindings.has(id)) return;
      this.openFindings.add(id);
    } else {
      this.openFindings.delete(id);
      this.incidentEndsAt = resolvedAt + AFTER_INCIDENT_MS;
    }

    const from = Math.max(since - BEFORE_INCIDENT_MS, this.renewalsSavedUntil + 1);
    for (const row of this.recentRenewals().filter(({ at }) => at >= from)) {
      this.queues.renewals.put(row);
      this.renewalsSavedUntil = row.at;
    }
    this.saveWrites();
  }

  forgetFindings(): void {
    this.openFindings.clear();
  }

  /** Drops renewals from before `keepFrom`, and saves what has waited long enough. */
  tidy(now: number, keepFrom: number): void {
    let first = 0;
    while ((this.renewals[first] ?? Infinity) < keepFrom) first += FIELDS_PER_RENEWAL;
    if (first > 0) this.renewals = this.renewals.slice(first);

    if (now > this.incidentEndsAt) this.endIncident();
    const dueFrom = now - SAVE_SUMMARIES_AFTER_MS[this.pace];
    for (const each of [this.minutes, this.hours]) each.saveIfOlderThan(dueFrom);
  }

  recentRenewals(): RenewalRow[] {
    const count = this.renewals.length / FIELDS_PER_RENEWAL;
    return Array.from({ length: count }, (_, index) => this.renewalAt(index * FIELDS_PER_RENEWAL));
  }

  openSummaries(): SummaryRow[] {
    return [this.minutes.current ?? [], this.hours.current ?? []].flat();
  }

  unsavedLines(): string {
    return this.writes.map(({ line }) => line).join('');
  }

  private isInIncident(at: number): boolean {
    return this.openFindings.size > 0 || at <= this.incidentEndsAt;
  }

  private endIncident(): void {
    if (this.incidentEndsAt === -Infinity) return;
    this.incidentEndsAt = -Infinity;
    this.saveWrites();
  }

  private renewalAt(index: number): RenewalRow {
    const [at = 0, gapMs = NaN, delayMs = NaN, abnormal] = this.renewals.slice(
      index,
      index + FIELDS_PER_RENEWAL,
    );
    return {
      lock_id: this.id,
      abnormal: abnormal ? 1 : 0,
      at,
      gap_ms: Number.isNaN(gapMs) ? null : gapMs,
      write_delay_ms: Number.isNaN(delayMs) ? null : delayMs,
    };
  }

  private saveWrites(): void {
    const [first, last] = [this.writes[0], this.writes.at(-1)];
    if (!first || !last) return;
    const lines = gzipSync(this.unsavedLines());
    this.queues.writes.put({ lock_id: this.id, start_at: first.at, end_at: last.at, lines });
    this.writes = [];
  }
}
