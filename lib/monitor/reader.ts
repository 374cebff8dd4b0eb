import type { Engine } from '@/lib/engine/engine';
import type { LockEntry } from '@/lib/engine/lock-table';
import { presentLock, presentSource } from '@/lib/engine/present';
import { compareOpenFindings } from '@/lib/model/finding-order';
import type { Lock } from '@/lib/model/lock';
import { compareText, lockKey, type LockName } from '@/lib/model/names';
import type { LockFilter, LocksQuery, ViewQuery } from '@/lib/model/queries';
import type { Source } from '@/lib/model/source';
import { toTimestamp } from '@/lib/model/time';
import type { Page, Storage, Summary, View } from '@/lib/model/view';
import { paginate } from './paginate';
import { matchesLock, sortLocks } from './select-locks';
import { summarize } from './summarize';

const MAX_FINDINGS_IN_VIEW = 200;

/** Every question about the present that a route or a stream can ask. */
export class Reader {
  constructor(
    private readonly engine: Engine,
    readonly now: () => number,
    private readonly storage: () => Storage,
  ) {}

  get cluster(): string {
    return this.engine.options.cluster;
  }

  summary({ namespace, name }: LockFilter = {}): Summary {
    const cluster = summarize(this.engine, name === undefined ? namespace : undefined);
    return { clusters: [cluster], storage: this.storage() };
  }

  sources(): Source[] {
    return this.engine.sights.all.map((sight) => presentSource(this.cluster, sight));
  }

  entry(key: string): LockEntry | undefined {
    return this.engine.locks.get(key);
  }

  present({ lock, standing }: LockEntry): Lock {
    return presentLock(this.cluster, lock, standing.status, this.now());
  }

  lock(name: LockName): Lock | undefined {
    const entry = this.entry(lockKey(name));
    return entry && this.present(entry);
  }

  /** By namespace and name. */
  locks({ limit, cursor, ...filter }: LocksQuery): Page<Lock> {
    const entries = this.matching(filter).sort((a, b) => compareText(a.lock.key, b.lock.key));
    const rest = entries.filter(({ lock }) => cursor === undefined || lock.key > cursor);
    const page = paginate(rest, limit, entries.length, ({ lock }) => lock.key);
    return { ...page, items: page.items.map((entry) => this.present(entry)) };
  }

  /** The locks that a screen shows, in order, and how many there are in all. */
  window(query: ViewQuery): { entries: LockEntry[]; total: number } {
    const entries = this.matching(query);
    const shown = query.limit === 0 ? [] : sortLocks(entries, query, this.now());
    return { entries: shown.slice(0, query.limit), total: entries.length };
  }

  view(query: ViewQuery): View {
    const { entries, total } = this.window(query);
    const findings = this.engine.ledger.open().sort(compareOpenFindings);
    return {
      now: toTimestamp(this.now()),
      summary: this.summary(query),
      locks: entries.map((entry) => this.present(entry)),
      total,
      findings: findings.slice(0, MAX_FINDINGS_IN_VIEW),
    };
  }

  private matching(filter: LockFilter): LockEntry[] {
    const entries = [...this.engine.locks.entries()];
    return entries.filter(({ lock, standing }) => matchesLock(filter, lock, standing));
  }
}
