import { setTimeout as sleep } from 'node:timers/promises';
import type { NotifyOptions, ServerOptions } from '@/lib/config/flags';
import { externalUrlOf } from '@/lib/config/receivers';
import type { Metrics } from '@/lib/metrics/metrics';
import type { StreamQuery } from '@/lib/model/queries';
import type { Sharing } from '@/lib/model/sharing';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time';
import type { Mode } from '@/lib/model/vocabulary';
import type { ClusterView } from '@/lib/monitor/cluster-view';
import type { Monitor } from '@/lib/monitor/monitor';
import type { OpenStream } from '@/lib/stream/hub';
import type { Authorizer } from './authorizer';
import { isSameGrant, type Grant } from './grant';
import { userIn, type User } from './identity';
import { narrowMetrics } from './narrow-metrics';
import type { Refusal } from './refusal';
import { StreamLimits } from './stream-limits';

/** Answers are cached, so this costs the API server nothing. It finds new namespaces too. */
const RECHECK_MS = SECOND_MS;
/** The proxy checks a login only when a request begins, so a stream must begin again now and then. */
const STREAM_LIFE_MS = 5 * MINUTE_MS;

const UNDECIDED: Refusal = {
  status: 503,
  code: 'access-unknown',
  message:
    "Kubernetes cannot be asked what you may see, so nothing is shown. leasewatch's log says why.",
  headers: { 'Retry-After': '5' },
};
const NO_USER: Refusal = { status: 401, code: 'unauthenticated', message: 'No user is named.' };

/** One request's whole reach. */
export interface Visit {
  monitor: ClusterView;
  openStream: (query: StreamQuery, signal: AbortSignal) => ReadableStream<Uint8Array> | Refusal;
  scrape: () => Promise<{ contentType: string; text: string }>;
}

interface Parts {
  monitor: Monitor;
  metrics: Metrics;
  /** Null if everybody sees everything. */
  authorizer: Authorizer | null;
  streamLifeMs?: number;
}

/** All that pages and routes can reach. It hands out no monitor, only a user's view of one. */
export class Desk {
  private readonly limits: StreamLimits;

  constructor(
    private readonly parts: Parts,
    private readonly options: ServerOptions & Pick<NotifyOptions, 'externalUrl'>,
  ) {
    this.limits = new StreamLimits(options.maxStreams);
  }

  /** What every page's frame shows, to anybody who has logged in. */
  get subject(): { cluster: string; mode: Mode; sharing: Sharing } {
    const { read, mode } = this.parts.monitor;
    const { externalUrl, frameAncestors } = this.options;
    const sharing = {
      externalUrl: externalUrl === undefined ? null : externalUrlOf(this.options, externalUrl),
      mayBeFramed: frameAncestors.length > 0,
    };
    return { cluster: read.cluster, mode, sharing };
  }

  async admit(headers: Headers): Promise<Visit | Refusal> {
    const hasLogins = this.options.auth === 'proxy';
    const user = hasLogins ? userIn(headers, this.options) : null;
    if (hasLogins && !user) return NO_USER;
    const grant = await this.grantOf(user);
    if (!grant) return UNDECIDED;

    const { monitor, metrics } = this.parts;
    return {
      monitor: monitor.seenWith(grant),
      openStream: (query, signal) => this.openStream(user, grant, query, signal),
      async scrape() {
        const { contentType, text } = await metrics.scrape();
        return { contentType, text: narrowMetrics(text, () => grant) };
      },
    };
  }

  private async grantOf(user: User | null): Promise<Grant | null> {
    const { authorizer } = this.parts;
    return authorizer ? user && (await authorizer.grantOf(user)) : 'everything';
  }

  private openStream(user: User | null, grant: Grant, query: StreamQuery, signal: AbortSignal) {
    const release = this.limits.take(user?.name ?? null);
    if (typeof release !== 'function') return release;
    const { monitor } = this.parts;
    const stream = monitor.hub.open(monitor.seenWith(grant).read, query, signal, release);
    if (user) void this.keepChecking(stream, user, grant).catch(() => stream.close());
    return stream.body;
  }

  private async keepChecking(stream: OpenStream, user: User, first: Grant): Promise<void> {
    const { monitor, streamLifeMs = STREAM_LIFE_MS } = this.parts;
    const endsAt = performance.now() + streamLifeMs;
    let shown = first;
    while (stream.isOpen() && performance.now() < endsAt) {
      await sleep(RECHECK_MS, null, { ref: false });
      const grant = await this.grantOf(user);
      if (!grant) stream.close();
      else if (!isSameGrant(grant, shown)) stream.restart(monitor.seenWith(grant).read);
      shown = grant ?? shown;
    }
    stream.close({ isRoutine: true });
  }
}
