import type { Logger } from 'pino';
import { Engine, type Memory } from '@/lib/engine/engine';
import { History, type HistoryOptions } from '@/lib/history/history';
import type { Store } from '@/lib/history/open-store';
import type { Storage } from '@/lib/model/view';
import type { Mode } from '@/lib/model/vocabulary';
import { Hub } from '@/lib/stream/hub';
import { Archive } from './archive';
import { logChanges } from './change-log';
import { drive } from './drive';
import type { Feed } from './feed';
import { Reader } from './reader';

interface Parts extends Pick<HistoryOptions, 'retentionMs' | 'recentMs'> {
  feed: Feed;
  store: Store;
  memory: Memory | null;
  logger: Logger;
}

/** Runs one feed through the engine, and hands the changes to everything that wants them. */
export class Monitor {
  readonly mode: Mode;
  readonly read: Reader;
  readonly archive: Archive;
  readonly hub: Hub;
  private readonly engine: Engine;
  private readonly history: History;

  constructor(private readonly parts: Parts) {
    const { feed, store, memory } = parts;
    this.mode = feed.mode;
    this.engine = new Engine(feed.options, memory);
    const onStorageChange = (storage: Storage) => this.announce(storage);
    this.history = new History(this.engine, store, { ...parts, onStorageChange });
    this.read = new Reader(
      this.engine,
      () => feed.now(),
      () => this.history.storage,
    );
    this.archive = new Archive(this.engine, this.history, this.read);
    this.hub = new Hub(this.read);
  }

  start(): void {
    const { history, hub } = this;
    const log = logChanges(this.parts.logger, this.read);
    if (history.storage.state === 'failing') this.announce(history.storage);
    drive(this.parts.feed, this.engine, {
      onChange(change) {
        history.note(change);
        hub.note(change);
        log(change);
      },
    });
    history.start();
    hub.start();
  }

  async stop(): Promise<void> {
    this.parts.feed.stop();
    this.hub.stop();
    await this.history.close();
  }

  private announce({ message }: Storage): void {
    const { logger } = this.parts;
    if (message === null) logger.info('History is being saved again.');
    else logger.error(`History is not being saved. ${message}`);
    this.hub.noteSummary();
  }
}
