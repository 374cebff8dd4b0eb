import { SECOND_MS } from '@/lib/model/time';

export const BUCKET_MS = 30 * SECOND_MS;
export const BUCKETS = 30;

/** The worst gap in each half minute of the last fifteen: what a sparkline draws. */
export class RecentGaps {
  private readonly worstMs = new Map<number, number>();

  add(at: number, gapMs: number): void {
    const bucket = Math.floor(at / BUCKET_MS);
    this.worstMs.set(bucket, Math.max(gapMs, this.worstMs.get(bucket) ?? 0));
    for (const oldest of this.worstMs.keys()) {
      if (oldest > bucket - BUCKETS) break;
      this.worstMs.delete(oldest);
    }
  }

  worst(now: number): number {
    return Math.max(...this.read(now).map((gapMs) => gapMs ?? 0));
  }

  read(now: number): (number | null)[] {
    const first = Math.floor(now / BUCKET_MS) - BUCKETS + 1;
    return Array.from({ length: BUCKETS }, (_, index) => this.worstMs.get(first + index) ?? null);
  }
}
