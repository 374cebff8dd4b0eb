import { HOUR_MS, MINUTE_MS, SECOND_MS } from '@/lib/model/time';

export interface Span {
  start: number;
  end: number;
}

/** The charts and the band of terms share these, so that their time axes line up. */
export const PLOT_INSET = { left: 52, right: 8 };

const STEPS_MS = [
  ...[1, 2, 5, 10, 25, 50, 100, 250, 500],
  ...[1, 2, 5, 10, 15, 30].map((seconds) => seconds * SECOND_MS),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE_MS),
  ...[1, 2, 6, 12, 24].map((hours) => hours * HOUR_MS),
];

function stepFor(lengthMs: number, mostSteps: number): number {
  return STEPS_MS.find((step) => lengthMs / step <= mostSteps) ?? lengthMs / mostSteps;
}

/** Round durations from zero to at least `highestMs`. */
export function durationTicks(highestMs: number): number[] {
  const step = stepFor(highestMs, 5);
  return Array.from({ length: Math.ceil(highestMs / step) + 1 }, (_, index) => index * step);
}

/** Round moments within the span. */
export function timeTicks({ start, end }: Span): number[] {
  const step = stepFor(end - start, 8);
  const first = Math.ceil(start / step) * step;
  return Array.from(
    { length: Math.floor((end - first) / step) + 1 },
    (_, index) => first + index * step,
  );
}

export function clip<Part extends Span>(part: Part, axis: Span): Part[] {
  const [start, end] = [Math.max(part.start, axis.start), Math.min(part.end, axis.end)];
  return start < end ? [{ ...part, start, end }] : [];
}
