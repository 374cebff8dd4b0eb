import type { Zone } from '../url/params';

/** The time shifted so that its UTC fields read as the zone's. */
function inZone(at: number, zone: Zone): string {
  return new Date(at + zoneOffsetMs(at, zone)).toISOString();
}

function zoneOffsetMs(at: number, zone: Zone): number {
  return zone === 'utc' ? 0 : -new Date(at).getTimezoneOffset() * 60_000;
}

export function formatClock(at: number, zone: Zone): string {
  return inZone(at, zone).slice(11, 19);
}

/** The date is left out when it is today's. */
export function formatTime(at: number, zone: Zone, now: number): string {
  const date = inZone(at, zone).slice(0, 10);
  const clock = formatClock(at, zone);
  return inZone(now, zone).startsWith(date) ? clock : `${date} ${clock}`;
}
