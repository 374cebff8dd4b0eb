import { heldForMs, isWrite, type LockRecord } from '@/lib/locks/record';
import { judgeRole, showsRenewals, type Behaviour } from '@/lib/locks/role';
import { HOUR_MS, SECOND_MS } from '@/lib/model/time';
import type { Ending, Role } from '@/lib/model/vocabulary';
import { judgeEnding } from './ending';
import { Rhythm, stampIntervalMs, type Measured } from './rhythm';
import { Silence, type Stage } from './silence';
import type { Terms } from './terms';
import type { Thresholds } from './thresholds';

/** When a record reached us, and how. */
export interface Receipt {
  at: number;
  /** True if it came by the watch as it happened, not in a list or a backlog. */
  observed: boolean;
  /** The API server's clock minus ours. */
  serverOffsetMs: number;
}

export type Occupancy =
  /** Already released, empty or long dead when we first saw it, and untouched since. */
  | { state: 'leftover' }
  | { state: 'held'; holder: string; since: number; sinceObserved: boolean; wasVacant: boolean }
  | { state: 'released'; ending: Ending };

type Action = 'acquire' | 'renew' | 'release';

const JUST_WRITTEN_MS = 5 * SECOND_MS;

/** Follows the writes of whichever record speaks for a lock: who holds it, and in what role. */
export class Tenure {
  readonly rhythm = new Rhythm();
  /** A release blanks the duration and the holder, so those are read from here. */
  lastHeld: LockRecord;
  occupancy: Occupancy = { state: 'leftover' };
  silence: Silence;
  role: Role;
  thresholds: Thresholds;
  /** Null while all that we know is what the record said at first sight. */
  lastWrite: { action: Action; afterSilenceMs: number } | null = null;
  /** The object was deleted, and the holder has not written since. */
  deleted = false;
  private lateGapEndedAt: number | null = null;
  private readonly behaviour: Behaviour;

  constructor(
    public record: LockRecord,
    receipt: Receipt,
    private readonly terms: Terms,
  ) {
    this.lastHeld = record;
    const renewed = showsRenewals(record);
    this.behaviour = { renewed, overwritten: false, borrowed: false, slow: false };
    this.role = judgeRole(record, this.behaviour);
    this.thresholds = this.rhythm.thresholds(record);

    const { at } = receipt;
    const writtenAt = this.rhythm.estimateReceipt(record, receipt.serverOffsetMs) ?? at;
    const justAcquired =
      receipt.observed && heldForMs(record) < SECOND_MS && at - writtenAt < JUST_WRITTEN_MS;
    this.silence = justAcquired ? Silence.afterWrite(at) : Silence.afterUnseenWrite(writtenAt, at);

    if (record.holder !== null && !this.isLongDead(at)) {
      this.occupy(record.holder, this.silence.since - heldForMs(record), justAcquired);
    }
    this.reassess();
  }

  /** Returns the measures of the renewal, if this was one and we saw it arrive. */
  apply(record: LockRecord, receipt: Receipt): Measured | null {
    const previous = this.record;
    this.record = record;

    let measured: Measured | null = null;
    if (isWrite(previous, record)) {
      if (record.holder === null) this.release(receipt);
      else measured = this.hold(record.holder, previous, receipt);
    }
    if (record.holder !== null) this.lastHeld = record;
    this.deleted = false;
    this.reassess();
    return measured;
  }

  reach(stage: Stage): void {
    this.silence.stage = stage;
    if (stage === 'expired') this.terms.end(this.silence.since, 'expired');
  }

  /** The object was deleted and nobody brought it back in time. */
  abandon(ending: Ending): void {
    this.terms.end(this.silence.since, ending);
    this.occupancy = { state: 'leftover' };
    this.silence.unbroken = false;
  }

  private isLongDead(now: number): boolean {
    // A mutex is not meant to be renewed, and whether a Node matters is for the Node to say.
    if (this.role === 'mutex' || this.role === 'node') return false;
    if (this.record.renewed?.zoned === false) return true;
    return now - this.silence.since > Math.max(HOUR_MS, this.thresholds.durationMs);
  }

  private hold(holder: string, previous: LockRecord, receipt: Receipt): Measured | null {
    const { record, rhythm, silence: ended } = this;
    // A counter that rose unseen means that somebody else held the lock in between.
    const wentRound = !receipt.observed && (record.transitions ?? 0) > (previous.transitions ?? 0);
    const isRenewal = holder === previous.holder && !wentRound;

    if (!isRenewal) rhythm.changeHolder();
    const measured = receipt.observed ? rhythm.measure(previous, record, ended, receipt.at) : null;

    if (isRenewal) this.renew(holder, previous, receipt, measured);
    else this.acquire(holder, previous, receipt, measured);
    return measured;
  }

  private renew(
    holder: string,
    previous: LockRecord,
    receipt: Receipt,
    measured: Measured | null,
  ): void {
    const { record, rhythm, thresholds, silence: ended, occupancy } = this;
    if (measured) rhythm.learn(previous, record, measured.gapMs);
    if ((measured?.gapMs ?? 0) > thresholds.lateMs) this.lateGapEndedAt = receipt.at;

    // A mutex that its holder takes again moves both times. Only a habit of it counts as renewing.
    const keptAcquireTime = previous.acquired?.text === record.acquired?.text;
    const isSameRecord = previous.kind === record.kind;
    if ((isSameRecord && keptAcquireTime) || rhythm.cadence.learned) this.behaviour.renewed = true;
    if (heldForMs(record) > thresholds.durationMs) this.behaviour.borrowed = false;

    this.restartSilence('renew', receipt);
    const writtenAt = this.silence.since;
    const lapsed = (stampIntervalMs(previous, record) ?? 0) > thresholds.durationMs;
    if (ended.hasExpired || (occupancy.state !== 'held' && lapsed)) {
      this.occupy(holder, writtenAt, receipt.observed);
    } else if (occupancy.state !== 'held') {
      this.occupy(holder, writtenAt - heldForMs(record), false);
    } else if (!occupancy.sinceObserved) {
      // First sight had to trust the holder's clock. A renewal places the acquire on ours.
      occupancy.since = writtenAt - heldForMs(record);
    }
  }

  private acquire(
    holder: string,
    previous: LockRecord,
    receipt: Receipt,
    measured: Measured | null,
  ): void {
    const { record, rhythm, behaviour, silence: ended } = this;
    const isUncontested =
      previous.holder !== null &&
      previous.kind === record.kind &&
      previous.acquired?.text === record.acquired?.text &&
      previous.transitions === record.transitions;
    if (!isUncontested) behaviour.overwritten = false;
    else if (receipt.at - ended.since <= this.thresholds.lateMs) behaviour.overwritten = true;

    if (behaviour.overwritten) {
      behaviour.renewed = true;
      if (measured) rhythm.learn(previous, record, measured.gapMs);
    } else {
      this.terms.end(ended.since, this.judgeDeparture(receipt));
      const sameDuration = record.durationSeconds === this.lastHeld.durationSeconds;
      rhythm.cadence.startOver({ sameDuration });
      behaviour.renewed ||= showsRenewals(record);
    }

    this.lateGapEndedAt = null;
    this.restartSilence('acquire', receipt);
    const unseenMs = receipt.observed ? 0 : heldForMs(record);
    const wasVacant = previous.holder === null && this.occupancy.state === 'leftover';
    this.occupy(holder, this.silence.since - unseenMs, receipt.observed, wasVacant);
  }

  private release(receipt: Receipt): void {
    const { occupancy, silence: ended, thresholds } = this;
    if (occupancy.state !== 'held') return;

    const ending = this.judgeDeparture(receipt);
    this.restartSilence('release', receipt);
    if (ending === 'gave-up') this.terms.giveUp(occupancy.holder, receipt.at, thresholds.cadenceMs);
    else this.terms.end(ending === 'released' ? receipt.at : ended.since, ending);

    // Clearing a dead leader's name brings no new leader.
    if (ended.stage === 'overdue') this.silence = ended;
    const wasBrief = receipt.at - occupancy.since < thresholds.durationMs;
    if (occupancy.wasVacant && wasBrief && ending === 'released') this.behaviour.borrowed = true;
    this.occupancy = { state: 'released', ending };
  }

  private judgeDeparture({ at, observed }: Receipt): Ending {
    return judgeEnding({
      at,
      observed,
      released: this.record.holder === null,
      deleted: this.deleted,
      silence: this.silence,
      lateGapEndedAt: this.lateGapEndedAt,
      thresholds: this.thresholds,
    });
  }

  private restartSilence(action: Action, { at, observed, serverOffsetMs }: Receipt): void {
    this.lastWrite = { action, afterSilenceMs: at - this.silence.since };
    if (observed) {
      this.silence = Silence.afterWrite(at);
      return;
    }
    const estimatedAt = this.rhythm.estimateReceipt(this.record, serverOffsetMs) ?? at;
    this.silence = Silence.afterUnseenWrite(Math.max(estimatedAt, this.silence.since), at);
  }

  private occupy(holder: string, since: number, sinceObserved: boolean, wasVacant = false): void {
    this.occupancy = { state: 'held', holder, since, sinceObserved, wasVacant };
  }

  /** Brings the role, the thresholds and the running term in line with the latest write. */
  private reassess(): void {
    const { lastHeld, occupancy, terms } = this;
    this.thresholds = this.rhythm.thresholds(lastHeld);
    this.behaviour.slow = this.rhythm.cadence.isAlwaysNear(this.thresholds.durationMs);
    this.role = judgeRole(lastHeld, this.behaviour);
    if ((lastHeld.preferredHolder ?? lastHeld.holder) !== lastHeld.holder)
      this.silence.planned = true;

    if (this.role !== 'election') terms.withdraw();
    else if (occupancy.state === 'held' && !terms.running && !this.silence.hasExpired) {
      terms.begin(occupancy.holder, occupancy.since, occupancy.sinceObserved);
    }
  }
}
