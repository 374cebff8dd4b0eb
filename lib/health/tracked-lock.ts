import type { LockRecord, Reading } from '@/lib/locks/record';
import { lockKey, type LockName } from '@/lib/model/names';
import type { RecordKind, Role } from '@/lib/model/vocabulary';
import type { LockMemory, TermsMemory } from './memory';
import type { Measured } from './rhythm';
import type { Stage } from './silence';
import { speaksAtFirstSight, takesOver } from './speaker';
import { Tenure, type Receipt } from './tenure';
import { Terms, type TermListener } from './terms';

/** The next verdict that silence alone would bring, and when. */
export interface Deadline {
  stage: Stage;
  at: number;
}

/** One lock: its records, and the tenure told by the one that speaks. */
export class TrackedLock implements LockName {
  readonly key: string;
  /** What its findings are filed under. */
  readonly topic: { key: string; locks: LockName[] };
  readonly records = new Map<RecordKind, Reading>();
  readonly terms: Terms;
  /** Null until some record has been readable. */
  tenure: Tenure | null = null;
  /** The speaking record, or the last of the records, was deleted. */
  deletion: { at: number; observed: boolean } | null = null;
  /** The kind of record whose source we need in order to see this lock. */
  kind: RecordKind;

  constructor(
    readonly namespace: string,
    readonly name: string,
    kind: RecordKind,
    listener: TermListener,
    terms?: TermsMemory,
  ) {
    this.key = lockKey(this);
    this.topic = { key: this.key, locks: [{ namespace, name }] };
    this.kind = kind;
    this.terms = new Terms(listener, terms);
  }

  /** Takes up where an earlier run left off. The next list says what has changed since. */
  restore({ tenure, deletion }: LockMemory, now: number): void {
    if (!tenure) return;
    this.tenure = new Tenure(tenure, now, this.terms);
    this.tenure.deleted = deletion !== null;
    this.deletion = deletion;
    if (!deletion) this.records.set(tenure.record.kind, tenure.record);
  }

  remember(): LockMemory {
    const { namespace, name, kind, deletion } = this;
    const tenure = this.tenure?.remember() ?? null;
    return { namespace, name, kind, deletion, terms: this.terms.remember(), tenure };
  }

  /** An unreadable record still carries a leader's annotation or is a Lease: assume the most. */
  get role(): Role {
    return this.tenure?.role ?? 'election';
  }

  get exists(): boolean {
    return this.records.size > 0;
  }

  /** The tenure, unless its record is now deleted or unreadable and so tells us nothing. */
  get judgeable(): Tenure | null {
    return this.records.get(this.kind)?.readable ? this.tenure : null;
  }

  get deadline(): Deadline | null {
    const tenure = this.judgeable;
    if (!tenure || tenure.role === 'mutex' || tenure.occupancy.state === 'leftover') return null;

    const { silence, thresholds } = tenure;
    const after = (stage: Stage, silenceMs: number) => ({
      stage,
      at: silence.countedFrom + silenceMs,
    });
    if (tenure.occupancy.state === 'held' && !silence.hasExpired) {
      return silence.stage === 'late'
        ? after('expired', thresholds.expiredMs)
        : after('late', thresholds.lateMs);
    }
    const canBeOverdue = tenure.role === 'election' && silence.stage !== 'overdue';
    return canBeOverdue ? after('overdue', thresholds.leaderlessMs) : null;
  }

  /** A leader recreates its deleted lock at its next renewal. This is how long we give it. */
  get abandonAt(): number | null {
    if (!this.deletion || !this.tenure || this.tenure.occupancy.state === 'leftover') return null;
    const from = Math.max(this.deletion.at, this.tenure.silence.countedFrom);
    return from + this.tenure.thresholds.durationMs;
  }

  observe(reading: Reading, receipt: Receipt): Measured | null {
    const before = this.records.get(reading.kind);
    this.records.set(reading.kind, reading);
    if (!reading.readable) {
      if (!this.tenure) this.kind = reading.kind;
      return null;
    }

    const { tenure } = this;
    const isNewRecord = !before && reading.kind !== this.kind;
    if (
      !tenure ||
      (isNewRecord && !tenure.lastWrite && speaksAtFirstSight(reading, tenure.record))
    ) {
      this.startTenure(reading, receipt);
      return null;
    }
    if (reading.kind !== this.kind) {
      const speakerIsIdle = this.isIdle(tenure, receipt.at);
      if (isNewRecord && !tenure.lastWrite && !receipt.observed) return null;
      if (!takesOver(reading, before, tenure.record, { speakerIsIdle })) return null;
    }

    const wasUnreadable = before?.readable === false;
    if (wasUnreadable) tenure.resumeAfterBlindness(tenure.silence.since, receipt.at);
    this.kind = reading.kind;
    this.deletion = null;
    return tenure.apply(reading, wasUnreadable ? { ...receipt, observed: false } : receipt);
  }

  remove(kind: RecordKind, { at, observed }: Receipt): void {
    this.records.delete(kind);
    if (kind !== this.kind && this.exists) return;
    this.deletion = { at, observed };
    if (this.tenure) this.tenure.deleted = true;
  }

  abandon(): void {
    this.tenure?.abandon(this.deletion?.observed ? 'deleted' : 'unobserved');
  }

  private startTenure(record: LockRecord, receipt: Receipt): void {
    this.terms.withdraw();
    this.kind = record.kind;
    this.deletion = null;
    this.tenure = Tenure.atFirstSight(record, receipt, this.terms);
  }

  private isIdle({ occupancy, silence, thresholds }: Tenure, now: number): boolean {
    if (!this.judgeable || occupancy.state !== 'held') return true;
    return now - silence.since > thresholds.lateMs;
  }
}
