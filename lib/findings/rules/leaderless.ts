import type { Tenure } from '@/lib/health/tenure';
import type { Evidence } from '@/lib/model/finding';
import {
  checkControlPlane,
  findHolderPod,
  listCandidates,
  listElectionEvents,
  readRecord,
} from '@/lib/model/next-steps';
import { formatDuration } from '@/lib/model/time';
import {
  blame,
  holderName,
  inferred,
  lastRenewal,
  observed,
  timingsOf,
  unseen,
  usualPace,
  whatFollowed,
} from '../evidence';
import type { LockSubject, Rule } from '../rule';

/** An election has had no holder for longer than any standby would take. */
export const leaderless: Rule<LockSubject> = {
  kind: 'leaderless',

  judge(subject) {
    const { lock, tenure, inSight } = subject;
    if (tenure.role !== 'election' || tenure.deleted) return 'clear';
    if (!inSight || !lock.judgeable) return 'undecided';
    if (tenure.occupancy.state === 'leftover' || tenure.silence.stage !== 'overdue') return 'clear';
    // A stale watch cache can show a renewing leader as dead.
    return subject.checkRecord() === 'pending' ? 'undecided' : 'firing';
  },

  describe(subject) {
    const { lock, tenure, context } = subject;
    const { silence, thresholds } = tenure;
    const controlPlane = subject.controlPlane();
    const window = formatDuration(thresholds.leaderlessMs);
    const confirmation =
      subject.checkRecord() === 'unchanged'
        ? observed('A direct read of the lock agreed with our watch.')
        : unseen('A direct read of the lock got no answer, so this rests on our watch alone.');
    const clean = wasReleasedCleanly(tenure);
    return {
      severity: clean ? 'warning' : 'critical',
      since: silence.since,
      summary: clean ? `${lock.key} was released and has no leader.` : `${lock.key} has no leader.`,
      timings: timingsOf(tenure),
      evidence: [
        howItWasLost(tenure),
        observed(
          `Nobody took over within ${window}, the longest that a running standby would need.`,
          silence.reachedAt.overdue,
        ),
        ...blame(controlPlane),
        usualPace(tenure),
        confirmation,
      ],
      nextSteps: [
        ...(controlPlane.state === 'stalled' ? [checkControlPlane(context)] : []),
        findHolderPod(context, lock, tenure.lastHeld.holder),
        listCandidates(context, lock),
        listElectionEvents(context, lock),
        readRecord(context, lock, lock.kind),
      ],
    };
  },

  explainEnd: ({ lock, tenure }) => whatFollowed(tenure, lock.exists),
};

/** A release that we did not see gets the benefit of the doubt. */
function wasReleasedCleanly({ occupancy }: Tenure): boolean {
  return occupancy.state === 'released' && occupancy.ending !== 'gave-up';
}

function howItWasLost(tenure: Tenure): Evidence {
  const { occupancy, silence } = tenure;
  if (occupancy.state !== 'released') return lastRenewal(tenure);
  const text = wasReleasedCleanly(tenure)
    ? 'released the lock, as a controller does when it is stopped or scaled to zero'
    : 'failed to renew in time and gave up the lock';
  const basis = silence.received ? observed : inferred;
  return basis(`${holderName(tenure)} ${text}.`, silence.since);
}
