import { SECOND_MS } from '@/lib/model/time';

/** How much silence each verdict takes. All derive from the lock's own duration and cadence. */
export interface Thresholds {
  cadenceMs: number;
  durationMs: number;
  lateMs: number;
  expiredMs: number;
  leaderlessMs: number;
}

const LEAST_LATE_MARGIN_MS = 3 * SECOND_MS;

// A standby polls at most every 2.2 retry periods. It may need one poll to notice the last
// renewal, and another to notice that the duration has passed since.
export const TAKEOVER_CADENCES = 4.4;

export function thresholdsFor(durationMs: number, cadenceMs: number): Thresholds {
  const oneMissedRenewalMs = cadenceMs + Math.max(cadenceMs, LEAST_LATE_MARGIN_MS);
  // A default leader quits at two thirds of the duration plus one retry: warn before that.
  const lateMs = Math.round(
    Math.max(Math.min(oneMissedRenewalMs, (durationMs * 2) / 3), cadenceMs * 1.25),
  );
  return {
    cadenceMs,
    durationMs,
    lateMs,
    expiredMs: Math.max(durationMs, lateMs),
    leaderlessMs: Math.round(durationMs + TAKEOVER_CADENCES * cadenceMs),
  };
}
