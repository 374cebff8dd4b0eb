import { once } from 'node:events';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import envPaths from 'env-paths';
import { destination, pino, stdTimeFunctions, type Logger } from 'pino';
import { shareDesk } from '@/lib/access/accessor';
import { Authorizer, type Review } from '@/lib/access/authorizer';
import { Desk } from '@/lib/access/desk';
import { checkAccessFlags } from '@/lib/config/access-rules';
import type { NotifyOptions, ReplayOptions, ServeOptions, ServerOptions } from '@/lib/config/flags';
import { externalUrlOf, hasReceivers, receiversOf } from '@/lib/config/receivers';
import { openMemoryStore, openStore, recallFrom } from '@/lib/history/open-store';
import { identify } from '@/lib/kube/identity';
import { reviewUsers } from '@/lib/kube/review-user';
import { Metrics } from '@/lib/metrics/metrics';
import { toTimestamp } from '@/lib/model/time';
import { Monitor, type Parts } from '@/lib/monitor/monitor';
import { openOutboxes } from '@/lib/notify/outbox-store';
import { dashboardDoor, metricsDoor } from '@/lib/server/front-door';
import { createHttpServer, listen } from '@/lib/server/http';
import type { OpenWebApp } from '@/lib/server/web-app';
import { EXIT, exit, stopSignal } from './lifetime';
import { demoFeed, feedOfFiles, findCluster } from './subject';

/** Time for the end of each stream to reach its client. */
const DRAIN_MS = 100;

function createLogger(level: string): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  const options = { level, base: null, timestamp: stdTimeFunctions.isoTime, formatters };
  return pino(options, destination({ fd: process.stderr.fd, sync: true }));
}

/** The troubles of the demo and of the past would only mislead whoever was told of them. */
async function unrealParts(options: NotifyOptions) {
  if (hasReceivers(options)) console.log('It notifies nobody.');
  const store = await openMemoryStore();
  return { store, memory: null, logger: createLogger('silent'), outboxes: [] };
}

export async function serve(options: ServeOptions, openWebApp: OpenWebApp): Promise<void> {
  const retentionMs = options.retention;
  const cluster = findCluster(options);
  checkAccessFlags(options, { hasCluster: cluster !== null });
  if (!cluster) {
    const why = options.demo ? '' : ' No kubeconfig or in-cluster account was found.';
    console.log(`This is the demo, on a simulated cluster.${why}`);
    const parts = { ...(await unrealParts(options)), retentionMs };
    return serveDashboard(options, openWebApp, () => ({ ...parts, feed: demoFeed(options) }));
  }

  const { name, client, createFeed } = cluster;
  console.log(`The cluster is ${name}, at ${client.target.server.origin}.`);
  const directory = resolve(options.dataDir ?? envPaths('leasewatch', { suffix: '' }).data);
  const store = await openStore(directory, { name, ...(await identify(client)) });
  if (store.path !== null) console.log(`Its history is in ${store.path}.`);
  const receivers = receiversOf(options);
  if (receivers.length > 0) {
    console.log(`It notifies ${receivers.map((receiver) => receiver.name).join(', ')}.`);
    if (options.externalUrl === undefined)
      console.log('With no --external-url, links in messages lead to the address below.');
  }
  const parts = {
    store,
    memory: await recallFrom(store),
    outboxes: await openOutboxes(store, receivers, Date.now() - retentionMs),
    logger: createLogger(options.logLevel),
    retentionMs,
  };
  const review = options.authorize === 'rbac' ? reviewUsers(client) : null;
  return serveDashboard(options, openWebApp, () => ({ ...parts, feed: createFeed() }), review);
}

export async function replay(
  files: string[],
  options: ReplayOptions,
  openWebApp: OpenWebApp,
): Promise<void> {
  checkAccessFlags(options, { hasCluster: false });
  const feed = await feedOfFiles(files, options.clusterName);
  console.log(`This is a replay, from ${toTimestamp(feed.options.startedAt)} on.`);
  const keepAll = { retentionMs: Infinity, recentMs: Infinity };
  const parts = { feed, ...(await unrealParts(options)), ...keepAll };
  return serveDashboard(options, openWebApp, () => parts);
}

async function serveMetrics(
  metrics: Metrics,
  options: ServerOptions & NotifyOptions,
): Promise<void> {
  const { host, metricsPort: port } = options;
  if (port === undefined) return;
  const server = createHttpServer().on('request', metricsDoor(metrics, options));
  console.log(
    `Its metrics are at ${await listen(server, { host, port }, '--metrics-port')}/metrics`,
  );
}

async function serveDashboard(
  options: ServerOptions & NotifyOptions,
  openWebApp: OpenWebApp,
  createParts: () => Omit<Parts, 'metrics' | 'externalUrl' | 'notifyAfterMs'>,
  review: Review | null = null,
): Promise<void> {
  const stop = stopSignal();
  const server = createHttpServer();
  // Loading the web app blocks the process, so it is done before there is anything to watch.
  const handle = await openWebApp(options.basePath, server);
  server.on('request', dashboardDoor(handle, options));
  const metrics = new Metrics();
  await serveMetrics(metrics, options);
  const origin = await listen(server, options);

  const parts = createParts();
  const monitor = new Monitor({
    ...parts,
    metrics,
    externalUrl: externalUrlOf(options, origin),
    notifyAfterMs: options.notifyAfter,
    lockConfigs: options.locks,
  });
  const { namespaces } = monitor;
  const authorizer =
    review && new Authorizer({ review, namespaces, logger: parts.logger }, options);
  shareDesk(new Desk({ monitor, metrics, authorizer }, options));
  monitor.start();
  console.log(`leasewatch is serving ${origin}${options.basePath}`);

  if (!stop.aborted) await once(stop, 'abort');
  server.close();
  await Promise.all([monitor.stop(), sleep(DRAIN_MS)]);
  await exit(EXIT.ok);
}
