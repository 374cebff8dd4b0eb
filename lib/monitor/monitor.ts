import { Engine } from '@/lib/engine/engine';
import type { Change, Input } from '@/lib/engine/messages';
import { History } from '@/lib/history/history';
import { MINUTE_MS } from '@/lib/model/time';
import { Hub } from '@/lib/stream/hub';
import type { Feed } from './feed';
import { Reader } from './reader';

/** Runs one feed through the engine, and hands the changes to everything that wants them. */
export class Monitor {
  readonly read: Reader;
  readonly hub: Hub;
  readonly simulated: boolean;
  private readonly engine: Engine;
  private readonly history: History;
  private pruneAt = 0;

  constructor(
    private readonly feed: Feed,
    private readonly onChange: (change: Change, read: Reader) => void,
  ) {
    this.simulated = feed.simulated;
    this.engine = new Engine(feed.options);
    this.history = new History(feed.options.startedAt);
    this.read = new Reader(this.engine, this.history, () => feed.now());
    this.hub = new Hub(this.read);
  }

  start(): void {
    this.feed.start((input) => this.take(input));
    this.hub.start();
  }

  stop(): void {
    this.feed.stop();
    this.hub.stop();
  }

  private take(input: Input): void {
    const { changes, requests } = this.engine.apply(input);
    for (const change of changes) {
      this.history.record(change);
      this.hub.note(change);
      this.onChange(change, this.read);
    }
    for (const request of requests) this.feed.perform(request);

    if (input.at < this.pruneAt) return;
    this.pruneAt = input.at + 5 * MINUTE_MS;
    this.history.prune(input.at);
  }
}
