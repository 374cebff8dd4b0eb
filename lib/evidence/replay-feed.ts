import { TICK_MS, type EngineOptions } from '@/lib/engine/engine';
import type { Input, Request } from '@/lib/engine/messages';
import { DAY_MS, SECOND_MS } from '@/lib/model/time';
import type { Feed } from '@/lib/monitor/feed';
import type { Script } from './merge-recordings';

/** Longer than a live look-up can take, so an answer that was recorded always comes first. */
const ANSWER_TIMEOUT_MS = 15 * SECOND_MS;
/** With no line for longer than this, nobody was recording, or a time is wrong. */
const LONGEST_SILENCE_MS = DAY_MS;

/** Plays recordings through at once. Its clock then stays at their end. */
export class ReplayFeed implements Feed {
  readonly mode = 'replay';
  readonly options: EngineOptions;
  private at: number;
  /** What a question gets if the recording has no answer to it: silence is then a stall. */
  private readonly shrugs: Input[] = [];

  constructor(private readonly script: Script) {
    this.options = script.options;
    this.at = script.options.startedAt;
  }

  now(): number {
    return this.at;
  }

  start(deliver: (input: Input) => void): void {
    const last: Input = { type: 'tick', at: this.script.end };
    for (const input of [...this.script.inputs, last]) {
      const awakeUntil = input.type === 'paused' ? input.since : input.at;
      const until = Math.min(awakeUntil, this.at + LONGEST_SILENCE_MS);
      this.advance(until, deliver);
      if (until < awakeUntil) deliver({ type: 'paused', since: until, at: input.at });
      this.at = input.at;
      deliver(input);
    }
  }

  perform(request: Request): void {
    const at = this.at + (this.script.hasAnswers ? ANSWER_TIMEOUT_MS : 0);
    if (request.type === 'read') {
      this.shrugs.push({ type: 'read', at, id: request.id, outcome: { state: 'unanswered' } });
    } else if (request.type === 'probe') {
      this.shrugs.push({
        type: 'probed',
        at,
        id: request.id,
        outcome: { state: 'answered', reads: [] },
      });
    }
  }

  stop(): void {
    this.shrugs.length = 0;
  }

  private advance(until: number, deliver: (input: Input) => void): void {
    for (;;) {
      const [shrug] = this.shrugs;
      const nextTickAt = (Math.floor(this.at / TICK_MS) + 1) * TICK_MS;
      const next =
        shrug && shrug.at < nextTickAt ? shrug : ({ type: 'tick', at: nextTickAt } as const);
      if (next.at > until) return;
      if (next === shrug) this.shrugs.shift();
      this.at = Math.max(this.at, next.at);
      deliver(next);
    }
  }
}
