import type { Ledger, Topic } from '@/lib/findings/ledger';
import { LOCK_RULES } from '@/lib/findings/registry';
import type { ControlPlaneState, LockSubject } from '@/lib/findings/rule';
import type { Sight } from '@/lib/health/sight';
import { judgeStatus } from '@/lib/health/status';
import type { Receipt, Tenure } from '@/lib/health/tenure';
import { TrackedLock } from '@/lib/health/tracked-lock';
import type { KubeObject } from '@/lib/locks/object';
import { readRecord } from '@/lib/locks/read-record';
import { lockKey, type LockName } from '@/lib/model/names';
import { HOUR_MS, SECOND_MS } from '@/lib/model/time';
import type { RecordKind } from '@/lib/model/vocabulary';
import type { Change, Standing } from './messages';
import type { NodeIndex } from './node-index';
import { presentTerm } from './present';
import type { Questions } from './questions';
import type { Sights } from './sources';

const KEEP_DELETED_MS = HOUR_MS;

export interface LockEntry {
  readonly lock: TrackedLock;
  readonly standing: Standing;
}

interface Row {
  lock: TrackedLock;
  topic: Topic;
  standing: Standing;
  /** Nothing about the lock can change before this unless an input names it. */
  wakeAt: number;
}

interface Surroundings {
  cluster: string;
  context: string | null;
  sights: Sights;
  nodes: NodeIndex;
  questions: Questions;
  ledger: Ledger;
  emit: (change: Change) => void;
}

const UNSEEN: Standing = { role: 'election', status: 'unknown', holder: null, exists: false };

/** Every lock of one cluster, each judged again when it is written or a deadline passes. */
export class LockTable {
  private readonly rows = new Map<string, Row>();
  private lastRenewalAt = -Infinity;

  constructor(private readonly around: Surroundings) {}

  get(key: string): LockEntry | undefined {
    return this.rows.get(key);
  }

  entries(): Iterable<LockEntry> {
    return this.rows.values();
  }

  observe(kind: RecordKind, object: KubeObject, receipt: Receipt): void {
    const reading = readRecord(kind, object);
    if (!reading) {
      this.remove(kind, object.metadata, receipt);
      return;
    }
    const row = this.rows.get(lockKey(object.metadata)) ?? this.add(kind, object.metadata);
    const renewal = row.lock.observe(reading, receipt);
    if (renewal) {
      this.lastRenewalAt = renewal.at;
      this.around.emit({ type: 'renewal', key: row.lock.key, renewal });
    }
    this.review(row, receipt.at, { written: true });
  }

  remove(kind: RecordKind, name: LockName, receipt: Receipt): void {
    const row = this.rows.get(lockKey(name));
    if (!row?.lock.records.has(kind)) return;
    row.lock.remove(kind, receipt);
    this.review(row, receipt.at, { written: true });
  }

  /** Makes one source's records equal to a list of it: what the list lacks was deleted. */
  replace(kind: RecordKind, sight: Sight, objects: KubeObject[], receipt: Receipt): void {
    const listed = new Set(objects.map(({ metadata }) => lockKey(metadata)));
    const { namespace } = sight.source;
    for (const { lock } of this.rows.values()) {
      const inScope = namespace === null || namespace === lock.namespace;
      if (inScope && !listed.has(lock.key)) this.remove(kind, lock, receipt);
    }
    for (const object of objects) this.observe(kind, object, receipt);
  }

  resume(sight: Sight, cutOffAt: number, now: number): void {
    for (const row of this.rows.values()) {
      if (this.around.sights.of(row.lock) !== sight) continue;
      row.lock.tenure?.silence.resumeAfterBlindness(cutOffAt, now);
      this.review(row, now, { written: true });
    }
  }

  tick(now: number): void {
    for (const row of this.rows.values()) if (now >= row.wakeAt) this.review(row, now);
  }

  reviewAll(now: number): void {
    for (const row of this.rows.values()) this.review(row, now);
  }

  reviewOne(name: LockName, now: number): void {
    const row = this.rows.get(lockKey(name));
    if (row) this.review(row, now);
  }

  private add(kind: RecordKind, { namespace, name }: LockName): Row {
    const { cluster, emit } = this.around;
    const lock: TrackedLock = new TrackedLock(namespace, name, kind, {
      termChanged(term) {
        emit({ type: 'term', term: presentTerm(cluster, lock, term) });
      },
      termWithdrawn(term) {
        emit({ type: 'term-withdrawn', term: presentTerm(cluster, lock, term) });
      },
    });
    const topic = { key: `lock:${lock.key}`, locks: [{ namespace, name }] };
    const row = { lock, topic, standing: UNSEEN, wakeAt: 0 };
    this.rows.set(lock.key, row);
    return row;
  }

  private review(row: Row, now: number, { written = false } = {}): void {
    const { lock } = row;
    const inSight = this.around.sights.canJudge(lock);
    row.wakeAt = inSight ? this.passDeadlines(lock, now) : Infinity;

    const { tenure } = lock;
    if (tenure) {
      const subject = this.subjectOf(row, tenure, inSight, now);
      this.around.ledger.review(LOCK_RULES, subject, row.topic, now);
    }

    const orphaned = this.isOrphaned(lock);
    const status = judgeStatus(lock, { now, inSight, orphaned });
    if (tenure && (status === 'renewing' || (orphaned && status !== 'dormant'))) {
      // These statuses also lapse with the record's age, which may run ahead of our own count.
      const { lateMs, expiredMs } = tenure.thresholds;
      const lapsesAt = tenure.silence.since + (status === 'renewing' ? lateMs : expiredMs);
      row.wakeAt = Math.min(row.wakeAt, lapsesAt);
    }

    const holder = lock.judgeable?.record.holder ?? null;
    this.publish(row, { role: lock.role, status, holder, exists: lock.exists }, written);
  }

  /** Gives the verdicts that are due and that we can vouch for. Returns when to look again. */
  private passDeadlines(lock: TrackedLock, now: number): number {
    if (lock.deletion) return this.passDeletion(lock, lock.deletion.at, now);

    const sight = this.around.sights.of(lock);
    const tenure = lock.judgeable;
    for (let deadline = lock.deadline; tenure && deadline; deadline = lock.deadline) {
      // Proof that we can see may come a little early, so that getting it delays no verdict. It
      // must still come after the renewal was due, or it proves nothing about that renewal.
      const { lateMs, cadenceMs } = tenure.thresholds;
      const proofFrom = deadline.at - Math.min(SECOND_MS, (lateMs - cadenceMs) / 2);
      if (now < proofFrom) return proofFrom;
      if (sight.seenUntil < proofFrom) {
        this.around.questions.suspect(sight, lock, tenure.record);
        return now;
      }
      if (now < deadline.at) return deadline.at;
      tenure.reach(deadline.stage);
    }
    return Infinity;
  }

  private passDeletion(lock: TrackedLock, deletedAt: number, now: number): number {
    const { abandonAt } = lock;
    if (abandonAt !== null && now < abandonAt) return abandonAt;
    if (abandonAt !== null) lock.abandon();
    if (lock.exists) return Infinity;

    const forgetAt = deletedAt + KEEP_DELETED_MS;
    if (now >= forgetAt) this.rows.delete(lock.key);
    return forgetAt;
  }

  private subjectOf(row: Row, tenure: Tenure, inSight: boolean, now: number): LockSubject {
    const { lock } = row;
    const { questions, sights, nodes, context } = this.around;
    const { silence, record } = tenure;
    const awaited = <Check>(check: Check): Check => {
      if (check === 'pending') row.wakeAt = now;
      return check;
    };
    return {
      lock,
      tenure,
      inSight,
      context,
      controlPlane: () => this.controlPlaneDuring(tenure),
      checkRecord: () =>
        awaited(questions.checkRecord(sights.of(lock), { lock, record }, silence, now)),
      checkNode() {
        const watched = nodes.stateOf(lock.name);
        if (watched === 'gone' || watched === 'being-removed') return watched;
        return awaited(questions.checkNode(lock, silence, now));
      },
    };
  }

  private controlPlaneDuring({ silence, thresholds }: Tenure): ControlPlaneState {
    const { stall } = this.around.questions;
    if (stall && stall.at > silence.since) return { state: 'stalled', ...stall };
    const surelyDueAt = silence.countedFrom + (thresholds.cadenceMs + thresholds.lateMs) / 2;
    return { state: this.lastRenewalAt > surelyDueAt ? 'accepting-writes' : 'unknown' };
  }

  private isOrphaned({ role, name, tenure }: TrackedLock): boolean {
    if (role !== 'node') return false;
    const state = this.around.nodes.stateOf(name);
    return state === null ? !tenure?.record.hasOwner : state === 'gone';
  }

  private publish(row: Row, after: Standing, written: boolean): void {
    const before = row.standing;
    const moved =
      before.status !== after.status ||
      before.role !== after.role ||
      before.holder !== after.holder ||
      before.exists !== after.exists;
    if (moved) row.standing = after;
    if (moved || written) this.around.emit({ type: 'lock', key: row.lock.key, before, moved });
  }
}
