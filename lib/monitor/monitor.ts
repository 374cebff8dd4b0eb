import type { Logger } from 'pino';
import type { Grant } from '@/lib/access/grant';
import { Lens } from '@/lib/access/lens';
import { Engine, type Memory } from '@/lib/engine/engine';
import { History, type HistoryOptions } from '@/lib/history/history';
import type { Store } from '@/lib/history/open-store';
import type { Metrics } from '@/lib/metrics/metrics';
import type { OwnStatus } from '@/lib/model/status';
import { toTimestamp } from '@/lib/model/time';
import type { Storage } from '@/lib/model/view';
import type { Mode } from '@/lib/model/vocabulary';
import { Notifier, type Audience } from '@/lib/notify/notifier';
import type { LockConfig } from '@/lib/policy/policy';
import { Hub } from '@/lib/stream/hub';
import packageJson from '@/package.json';
import { Advisor } from './advisor';
import { Archive } from './archive';
import { logChanges } from './change-log';
import type { ClusterView } from './cluster-view';
import { drive } from './drive';
import type { Feed } from './feed';
import { namespaceLister } from './namespaces';
import { Reader } from './reader';

export interface Parts extends Audience, Pick<HistoryOptions, 'retentionMs' | 'recentMs'> {
  feed: Feed;
  store: Store;
  memory: Memory | null;
  logger: Logger;
  metrics: Metrics;
  lockConfigs?: LockConfig[];
}

/** Runs one feed through the engine, and hands the changes to everything that wants them. */
export class Monitor {
  readonly mode: Mode;
  readonly read: Reader;
  readonly archive: Archive;
  readonly hub: Hub;
  readonly namespaces: () => Promise<string[]>;
  private readonly engine: Engine;
  private readonly history: History;
  private readonly notifier: Notifier;

  constructor(private readonly parts: Parts) {
    const { feed, store, memory } = parts;
    this.mode = feed.mode;
    this.engine = new Engine(feed.options, memory, parts.lockConfigs);
    const onStorageChange = (storage: Storage) => this.announce(storage);
    this.history = new History(this.engine, store, { ...parts, onStorageChange });
    const { read, archive } = this.seenWith('everything');
    this.read = read;
    this.archive = archive;
    this.namespaces = namespaceLister(this.engine, this.history);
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

  /** What a route is handed. */
  seenWith(grant: Grant): ClusterView {
    const { feed } = this.parts;
    const lens = new Lens(this.engine, grant);
    const read = new Reader(
      lens,
      () => feed.now(),
      () => this.history.storage,
    );
    const archive = new Archive(this.history, read);
    return {
      mode: this.mode,
      lens,
      read,
      archive,
      advisor: new Advisor(read, archive),
      status: () => this.status(lens),
      requestShare: async () =>
        (lens.seesEverything ? await feed.requestShare?.() : null) ?? { state: 'unavailable' },
    };
  }

  start(): void {
    const { engine, mode, history, hub, notifier } = this;
    const meter = this.parts.metrics.add({
      engine,
      mode,
      storage: () => this.storage(),
      couriers: notifier.couriers,
    });
    const log = logChanges(this.parts.logger, this.read);
    if (history.storage.state === 'failing') this.announce(history.storage);
    for (const key of engine.expectations.unwatched)
      this.parts.logger.warn(`${key} is expected, but its namespace is not watched.`);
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

  private status(lens: Lens): OwnStatus {
    return {
      version: packageJson.version,
      mode: this.mode,
      startedAt: toTimestamp(this.engine.options.startedAt),
      sources: lens.sources(),
      storage: this.storage(),
      // They are told of every namespace, and often named for one.
      receivers: lens.seesEverything ? this.notifier.couriers.map(({ status }) => status) : [],
    };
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
