import type { Engine } from '@/lib/engine/engine';
import type { LockEntry } from '@/lib/engine/lock-table';
import { presentLock, presentSource } from '@/lib/engine/present';
import type { History } from '@/lib/history/history';
import type { Finding } from '@/lib/model/finding';
import { compareOpenFindings } from '@/lib/model/finding-order';
import type { LockHistory } from '@/lib/model/history';
import type { Lock } from '@/lib/model/lock';
import { compareText, lockKey, type LockName } from '@/lib/model/names';
import {
  encodeCursor,
  type FindingsQuery,
  type HistoryQuery,
  type LockFilter,
  type LocksQuery,
  type ViewQuery,
} from '@/lib/model/queries';
import type { Source } from '@/lib/model/source';
import { HOUR_MS, toTimestamp } from '@/lib/model/time';
import type { Page, Summary, View } from '@/lib/model/view';
import { matchesLock, matchesSearch, sortLocks } from './select-locks';
import { summarize } from './summarize';

const MAX_FINDINGS_IN_VIEW = 200;

/** Every question that a route or a stream can ask. Nothing here changes anything. */
export class Reader {
  constructor(
    private readonly engine: Engine,
    private readonly history: History,
    readonly now: () => number,
  ) {}

  get cluster(): string {
    return this.engine.options.cluster;
  }

  summary({ namespace, name }: LockFilter = {}): Summary {
    return { clusters: [summarize(this.engine, name === undefined ? namespace : undefined)] };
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

  lockHistory(name: LockName, query: HistoryQuery): LockHistory | undefined {
    const lock = this.entry(lockKey(name))?.lock;
    if (!lock) return undefined;
    const to = query.to ?? Math.max(this.now(), query.from ?? 0);
    const range = { from: query.from ?? to - HOUR_MS, to };
    return this.history.ofLock(lock.key, this.engine.sights.of(lock).source, range);
  }

  finding(id: string): Finding | undefined {
    return this.history.finding(id);
  }

  /** Newest first. */
  findings({ limit, cursor, ...filter }: FindingsQuery): Page<Finding> {
    const position = ({ openedAt, id }: Finding) => `${openedAt} ${id}`;
    const findings = this.history
      .findings()
      .filter((finding) => matchesFinding(filter, finding))
      .sort((a, b) => compareText(position(b), position(a)));
    const rest = findings.filter((finding) => cursor === undefined || position(finding) < cursor);
    return paginate(rest, limit, findings.length, position);
  }

  private matching(filter: LockFilter): LockEntry[] {
    const entries = [...this.engine.locks.entries()];
    return entries.filter(({ lock, standing }) => matchesLock(filter, lock, standing));
  }
}

function paginate<Item>(
  rest: Item[],
  limit: number,
  total: number,
  keyOf: (item: Item) => string,
): Page<Item> {
  const items = rest.slice(0, limit);
  const last = rest.length > limit ? items.at(-1) : undefined;
  return { items, total, nextCursor: last === undefined ? null : encodeCursor(keyOf(last)) };
}

function matchesFinding(filter: Omit<FindingsQuery, 'limit'>, finding: Finding): boolean {
  const { state, kind, severity, parentId, namespace, name, q } = filter;
  const isAbout = (lock: LockName) =>
    (namespace ?? lock.namespace) === lock.namespace && (name ?? lock.name) === lock.name;
  return (
    (state === 'all' || (state === 'open') === (finding.resolvedAt === null)) &&
    (kind ?? finding.kind) === finding.kind &&
    (severity ?? finding.severity) === finding.severity &&
    (parentId ?? finding.parentId) === finding.parentId &&
    ((namespace ?? name) === undefined || finding.locks.some(isAbout)) &&
    matchesSearch(q, `${finding.kind} ${finding.summary}`)
  );
}
