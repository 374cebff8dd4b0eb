// Judging one lock at one moment: its deadlines, then its findings, then its status.

import type { Ledger } from '@/lib/findings/ledger';
import { LOCK_RULES } from '@/lib/findings/registry';
import type { ControlPlaneState, LockSubject } from '@/lib/findings/rule';
import { judgeStatus } from '@/lib/health/status';
import type { Tenure } from '@/lib/health/tenure';
import type { TrackedLock } from '@/lib/health/tracked-lock';
import { SECOND_MS } from '@/lib/model/time';
import type { Status } from '@/lib/model/vocabulary';
import type { NodeIndex } from './node-index';
import type { Questions } from './questions';
import type { Sights } from './sources';

export interface Surroundings {
  context: string | null;
  sights: Sights;
  nodes: NodeIndex;
  questions: Questions;
  ledger: Ledger;
}

export interface Moment {
  now: number;
  inSight: boolean;
  /** When any lock of the cluster was last seen to renew. */
  lastRenewalAt: number;
}

/** Nothing about the lock can change before `wakeAt`, unless an input names it. */
export function reviewLock(
  lock: TrackedLock,
  around: Surroundings,
  moment: Moment,
): { status: Status; wakeAt: number } {
  const { now, inSight } = moment;
  let wakeAt = inSight ? passDeadlines(lock, around, now) : Infinity;

  const { tenure } = lock;
  if (tenure) {
    const subject = subjectOf(lock, tenure, around, moment, () => (wakeAt = now));
    around.ledger.review(LOCK_RULES, subject, lock.topic, now);
  }

  const orphaned = isOrphaned(lock, around.nodes);
  const status = judgeStatus(lock, { now, inSight, orphaned });
  if (tenure && inSight && (status === 'renewing' || (orphaned && status !== 'dormant'))) {
    // These statuses also lapse with the record's age, which may run ahead of our own count.
    const { lateMs, expiredMs } = tenure.thresholds;
    wakeAt = Math.min(wakeAt, tenure.silence.since + (status === 'renewing' ? lateMs : expiredMs));
  }
  return { status, wakeAt };
}

/** Gives the verdicts that are due and that we can vouch for. Returns when to look again. */
function passDeadlines(lock: TrackedLock, around: Surroundings, now: number): number {
  const { abandonAt, judgeable: tenure } = lock;
  if (abandonAt !== null && now < abandonAt) return abandonAt;
  if (abandonAt !== null) lock.abandon();

  const sight = around.sights.of(lock);
  for (let deadline = lock.deadline; tenure && deadline; deadline = lock.deadline) {
    // Proof that we can see may come a little early, so that getting it delays no verdict. It
    // must still come after the renewal was due, or it proves nothing about that renewal.
    const { lateMs, cadenceMs } = tenure.thresholds;
    const proofFrom = deadline.at - Math.min(SECOND_MS, (lateMs - cadenceMs) / 2);
    if (now < proofFrom) return proofFrom;
    if (sight.seenUntil < proofFrom) {
      around.questions.suspect(sight, lock, tenure.record);
      return now;
    }
    if (now < deadline.at) return deadline.at;
    tenure.reach(deadline.stage, deadline.at);
  }
  return Infinity;
}

function subjectOf(
  lock: TrackedLock,
  tenure: Tenure,
  { questions, sights, nodes, context }: Surroundings,
  { now, inSight, lastRenewalAt }: Moment,
  onPending: () => void,
): LockSubject {
  const { silence, record, thresholds } = tenure;
  const awaited = <Check>(check: Check): Check => {
    if (check === 'pending') onPending();
    return check;
  };
  return {
    lock,
    tenure,
    inSight,
    context,
    controlPlane(): ControlPlaneState {
      const { stall } = questions;
      if (stall && stall.at > silence.since) return { state: 'stalled', ...stall };
      const surelyDueAt = silence.countedFrom + (thresholds.cadenceMs + thresholds.lateMs) / 2;
      return { state: lastRenewalAt > surelyDueAt ? 'accepting-writes' : 'unknown' };
    },
    checkRecord: () =>
      awaited(questions.checkRecord(sights.of(lock), { lock, record }, silence, now)),
    checkNode() {
      const watched = nodes.stateOf(lock.name);
      if (watched === 'gone' || watched === 'being-removed') return watched;
      return awaited(questions.checkNode(lock, silence, now));
    },
  };
}

function isOrphaned({ role, name, tenure }: TrackedLock, nodes: NodeIndex): boolean {
  if (role !== 'node') return false;
  const state = nodes.stateOf(name);
  return state === null ? !tenure?.record.hasOwner : state === 'gone';
}
