const WINDOW = 15;
const ENOUGH_GAPS = 3;

/** A lock's usual gap: the median of the recent ones, so that a stall does not move it. */
export class Cadence {
  private gapsMs: number[] = [];
  private medianMs: number | null = null;
  private inheritedMs: number | null = null;
  private shortestMs = Infinity;

  get learned(): boolean {
    return this.gapsMs.length >= ENOUGH_GAPS || this.inheritedMs !== null;
  }

  get hasGaps(): boolean {
    return this.medianMs !== null || this.inheritedMs !== null;
  }

  /** The first few gaps may only raise the assumption: too low a cadence accuses a sound leader. */
  estimateMs(assumedMs: number): number {
    if (this.medianMs !== null && this.gapsMs.length >= ENOUGH_GAPS) return this.medianMs;
    return Math.max(this.medianMs ?? 0, this.inheritedMs ?? assumedMs);
  }

  /** True if no gap so far was short enough for a leader with this duration. */
  isAlwaysNear(durationMs: number): boolean {
    return this.shortestMs !== Infinity && this.shortestMs >= 0.8 * durationMs;
  }

  add(gapMs: number): void {
    this.gapsMs.push(gapMs);
    if (this.gapsMs.length > WINDOW) this.gapsMs.shift();
    const sorted = this.gapsMs.toSorted((a, b) => a - b);
    this.medianMs = sorted[(sorted.length - 1) >> 1] ?? null;
    this.shortestMs = Math.min(this.shortestMs, gapMs);
  }

  /** A new holder may be tuned differently. With the same duration it probably is not. */
  startOver({ sameDuration }: { sameDuration: boolean }): void {
    const learnedMs = this.gapsMs.length >= ENOUGH_GAPS ? this.medianMs : this.inheritedMs;
    this.inheritedMs = sameDuration ? learnedMs : null;
    this.gapsMs = [];
    this.medianMs = null;
  }
}
