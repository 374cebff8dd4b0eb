import type { Finding } from './finding';
import type { Span } from './spans';
import { MINUTE_MS } from './time';

/** Single renewals are kept for this long before a finding's trouble began, and after its end. */
export const BEFORE_INCIDENT_MS = 2 * MINUTE_MS;
export const AFTER_INCIDENT_MS = MINUTE_MS;

/** The stretch of time that a finding's charts and exports cover. It is fixed once it has passed. */
export function incidentSpan({ since, resolvedAt }: Finding, now: number): Span {
  const end = resolvedAt === null ? now : Date.parse(resolvedAt) + AFTER_INCIDENT_MS;
  return { start: Date.parse(since) - BEFORE_INCIDENT_MS, end: Math.min(end, now) };
}

/** When the trouble itself began and ended. A stall's finding stays open for a minute after it. */
export function troubleTimes({ since, resolvedAt, stall }: Finding) {
  const [first, last] = [stall?.episodes[0], stall?.episodes.at(-1)];
  return { start: first?.start ?? since, end: last?.end ?? resolvedAt };
}
