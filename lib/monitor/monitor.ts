import type { Logger } from 'pino';
import { Engine, type Memory } from '@/lib/engine/engine';
import { History, type HistoryOptions } from '@/lib/history/history';
import type { Store } from '@/lib/history/open-store';
import type { Metrics } from '@/lib/metrics/metrics';
import type { RequestShare } from '@/lib/model/cost';
import type { OwnStatus } from '@/lib/model/status';
import { toTimestamp } from '@/lib/model/time';
import type { Storage } from '@/lib/model/view';
import type { Mode } from '@/lib/model/vocabulary';
import { Notifier, type Audience } from '@/lib/notify/notifier';
import { Hub } from '@/lib/stream/hub';
import packageJson from '@/package.json';
import { Advisor } from './advisor';
import { Archive } from './archive';
import { logChanges } from './change-log';
import { drive } from './drive';
import type { Feed } from './feed';
import { Reader } from './reader';

export interface Parts extends Audience, Pick<HistoryOptions, 'retentionMs' | 'recentMs'> {
  feed: Feed;
  store: Store;
  memory: Memory | null;
  logger: Logger;
  metrics: Metrics;
}

/** Runs one feed through the engine, and hands the changes to everything that wants them. */
export class Monitor {
  readonly mode: Mode;
  readonly read: Reader;
  readonly archive: Archive;
  readonly advisor: Advisor;
  readonly hub: Hub;
  readonly metrics: Metrics;
  private readonly engine: Engine;
  private readonly history: History;
  private readonly notifier: Notifier;

  constructor(private readonly parts: Parts) {
    const { feed, store, memory } = parts;
    this.mode = feed.mode;
    this.metrics = parts.metrics;
    this.engine = new Engine(feed.options, memory);
    const onStorageChange = (storage: Storage) => this.announce(storage);
    this.history = new History(this.engine, store, { ...parts, onStorageChange });
    this.read = new Reader(
      this.engine,
      () => feed.now(),
      () => this.history.storage,
    );
    this.archive = new Archive(this.engine, this.history, this.read);
    this.advisor = new Advisor(this.engine, this.read, this.archive);
    this.hub = new Hub(this.read);
    this.notifier = new Notifier(parts, {
      db: store.db,
      restored: memory?.findings ?? [],
      now: () => feed.now(),
      logger: parts.logger,
      history: this.history,
      findingById: (id) => this.archive.finding(id),
    });
  }

  status(): OwnStatus {
    return {
      version: packageJson.version,
      mode: this.mode,
      startedAt: toTimestamp(this.engine.options.startedAt),
      sources: this.read.sources(),
      storage: this.storage(),
      receivers: this.notifier.couriers.map(({ status }) => status),
    };
  }

  async requestShare(): Promise<RequestShare> {
    return (await this.parts.feed.requestShare?.()) ?? { state: 'unavailable' };
  }

  start(): void {
    const { engine, mode, history, hub, notifier } = this;
    const meter = this.metrics.add({
      engine,
      mode,
      storage: () => this.storage(),
      couriers: notifier.couriers,
    });
    const log = logChanges(this.parts.logger, this.read);
    if (history.storage.state === 'failing') this.announce(history.storage);
    drive(this.parts.feed, engine, {
      onInput: (input) => meter.noteInput(input),
      onChange(change) {
        history.note(change);
        hub.note(change);
        notifier.note(change);
        meter.note(change);
        log(change);
      },
    });
    history.start();
    hub.start();
    notifier.start();
  }

  async stop(): Promise<void> {
    this.parts.feed.stop();
    this.hub.stop();
    await this.notifier.stop();
    await this.history.close();
  }

  private storage(): Storage {
    const { storage } = this.history;
    const message = storage.message ?? this.notifier.fault;
    return message === null ? storage : { state: 'failing', message };
  }

  private announce({ message }: Storage): void {
    const { logger } = this.parts;
    if (message === null) logger.info('History is being saved again.');
    else logger.error(`History is not being saved. ${message}`);
    this.hub.noteSummary();
  }
}
