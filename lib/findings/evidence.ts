// Sentences that more than one rule tells about a silent lock.

import type { Tenure } from '@/lib/health/tenure';
import type { Evidence } from '@/lib/model/finding';
import { shortHolder } from '@/lib/model/names';
import { formatDuration, toTimestamp } from '@/lib/model/time';
import type { ControlPlaneState } from './rule';

export function fact(text: string, at?: number): Evidence {
  return { text, at: at === undefined ? null : toTimestamp(at) };
}

export function holderName({ lastHeld }: Tenure): string {
  return shortHolder(lastHeld.holder ?? 'nobody');
}

export function lastRenewal(tenure: Tenure): Evidence {
  const { observed, since } = tenure.silence;
  const text = `${holderName(tenure)} renewed for the last time`;
  return fact(observed ? `${text}.` : `${text}, by the record's own account.`, since);
}

export function usualPace({ rhythm, thresholds }: Tenure): Evidence {
  const cadence = formatDuration(thresholds.cadenceMs);
  const pace = rhythm.cadence.learned
    ? `It usually renews every ${cadence}`
    : `We have seen few renewals, so we assume one every ${cadence}`;
  return fact(`${pace}, and the lease lasts ${formatDuration(thresholds.durationMs)}.`);
}

export function blame(controlPlane: ControlPlaneState): Evidence[] {
  switch (controlPlane.state) {
    case 'stalled':
      return [fact(`The control plane was stalled: ${controlPlane.detail}`, controlPlane.at)];
    case 'accepting-writes':
      return [fact('Other locks kept renewing, so the control plane was accepting writes.')];
    case 'unknown':
      return [];
  }
}

/** How a silence came to its end, told from the write that ended it. */
export function whatFollowed(tenure: Tenure, exists: boolean): string {
  const { occupancy, role, silence, lastWrite } = tenure;
  if (!exists || tenure.deleted) return 'The lock was deleted.';
  if (role === 'heartbeat' || role === 'mutex') return `It turned out to be a ${role}.`;

  const holder = holderName(tenure);
  if (occupancy.state !== 'held') return `${holder} gave up the lock.`;
  if (!lastWrite || !silence.observed) return `${holder} wrote to it while we could not see.`;
  const action = lastWrite.action === 'acquire' ? 'took over' : 'renewed again';
  return `${holder} ${action} after ${formatDuration(lastWrite.afterSilenceMs)}.`;
}
