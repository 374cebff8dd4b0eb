import type { Ending } from '@/lib/model/vocabulary';
import type { TermsMemory } from './memory';

export interface TermSpan {
  readonly holder: string;
  readonly start: number;
  readonly startObserved: boolean;
  readonly end: number | null;
  readonly ending: Ending | null;
}

export interface TermListener {
  /** A term began, ended, or had its ending corrected. Its start identifies it. */
  termChanged(term: TermSpan): void;
  /** A running term turned out not to be one. */
  termWithdrawn(term: TermSpan): void;
}

/** One lock's succession of terms. They never overlap, and no two share a start. */
export class Terms {
  leaderChanges: number;
  private last: TermSpan | null;
  private current: TermSpan | null;

  constructor(
    private readonly listener: TermListener,
    memory: TermsMemory = { leaderChanges: 0, last: null, current: null },
  ) {
    this.leaderChanges = memory.leaderChanges;
    this.last = memory.last;
    this.current = memory.current;
  }

  remember(): TermsMemory {
    return { leaderChanges: this.leaderChanges, last: this.last, current: this.current };
  }

  get running(): boolean {
    return this.current !== null;
  }

  begin(holder: string, at: number, startObserved: boolean): void {
    const { last } = this;
    const start = last ? Math.max(at, last.end ?? at, last.start + 1) : Math.max(at, 0);
    if (last && last.holder !== holder) this.leaderChanges += 1;
    this.current = { holder, start, startObserved, end: null, ending: null };
    this.listener.termChanged(this.current);
  }

  end(at: number, ending: Ending): void {
    if (this.current) this.close(this.current, at, ending);
  }

  /**
   * A leader that loses its lock in a long stall releases it on the way out, sometimes just after
   * one last stuck renewal lands. The term that we saw expire is then the one that it gave up.
   */
  giveUp(holder: string, at: number, cadenceMs: number): void {
    const { last, current } = this;
    const expired = last?.holder === holder && last.ending === 'expired' ? last : null;
    if (expired && (!current || at - current.start <= cadenceMs)) {
      this.withdraw();
      this.close(expired, at, 'gave-up');
    } else {
      this.end(at, 'gave-up');
    }
  }

  withdraw(): void {
    if (!this.current) return;
    if (this.last && this.last.holder !== this.current.holder) this.leaderChanges -= 1;
    this.listener.termWithdrawn(this.current);
    this.current = null;
  }

  private close(term: TermSpan, at: number, ending: Ending): void {
    this.last = { ...term, end: Math.max(at, term.start), ending };
    this.current = null;
    this.listener.termChanged(this.last);
  }
}
