import { reportCost } from '@/lib/advice/cost';
import { reportHeartbeats } from '@/lib/advice/heartbeats';
import { reportLeaks } from '@/lib/advice/leaks';
import { reportMigrations } from '@/lib/advice/migration-report';
import { adviseTimings } from '@/lib/advice/timings';
import type { Engine } from '@/lib/engine/engine';
import type { LockEntry } from '@/lib/engine/lock-table';
import type { CostReport } from '@/lib/model/cost';
import type { HolderReport } from '@/lib/model/holder';
import type { MigrationReport } from '@/lib/model/migration';
import { describeSource, lockKey, NODE_LEASE_NAMESPACE, type LockName } from '@/lib/model/names';
import type { NodesReport } from '@/lib/model/nodes';
import type { CostQuery, MigrationQuery } from '@/lib/model/queries';
import type { TimingAdvice } from '@/lib/model/timing-advice';
import type { Archive } from './archive';
import type { Reader } from './reader';
import { noLocks } from './summarize';

const MOST_STALLS = 100;

/** Every question about causes, costs and next steps that a route can ask. */
export class Advisor {
  constructor(
    private readonly engine: Engine,
    private readonly live: Reader,
    private readonly archive: Archive,
  ) {}

  holder(name: LockName): HolderReport {
    const lock = this.live.entry(lockKey(name))?.lock;
    return { facts: lock?.facts ?? null, earlierEvents: lock?.earlierEvents ?? [] };
  }

  async timings(name: LockName): Promise<TimingAdvice | null> {
    const entry = this.live.entry(lockKey(name));
    if (!entry) return null;
    const query = { kind: 'shared-stall', state: 'all', limit: MOST_STALLS } as const;
    const stalls = await this.archive.findings(query);
    return adviseTimings(this.live.present(entry), entry.lock.lastFacts, stalls.items);
  }

  migration(query: MigrationQuery): MigrationReport {
    const { sights, ledger } = this.engine;
    const unreadable = sights.all
      .filter(({ source, sees }) => source.resource !== 'nodes' && !sees)
      .map(({ source }) => describeSource(source));
    return { ...reportMigrations(this.existing(query.namespace), ledger, query), unreadable };
  }

  cost(query: CostQuery): CostReport {
    const inSight = this.existing(query.namespace).filter(({ lock }) =>
      this.engine.sights.canJudge(lock),
    );
    return reportCost(inSight, query, this.live.now());
  }

  nodes(): NodesReport {
    const { sights, nodes, leaks, options } = this.engine;
    const entries = this.existing(NODE_LEASE_NAMESPACE).filter(
      ({ lock, standing }) =>
        standing.role === 'node' && standing.status !== 'dormant' && !leaks.has(lock.key),
    );
    const counts = noLocks();
    for (const { standing } of entries) counts[standing.status] += 1;
    return {
      watched: Boolean(sights.find({ resource: 'leases', namespace: NODE_LEASE_NAMESPACE })),
      counts,
      ...reportHeartbeats(entries, (name) => nodes.zoneOf(name), this.live.now()),
      leaks: reportLeaks(leaks.list(), { nodesAreKnown: nodes.listed, context: options.context }),
    };
  }

  private existing(namespace: string | undefined): LockEntry[] {
    return [...this.engine.locks.entries()].filter(
      ({ lock, standing }) => standing.exists && (namespace ?? lock.namespace) === lock.namespace,
    );
  }
}
