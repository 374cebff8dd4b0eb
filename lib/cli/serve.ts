import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import envPaths from 'env-paths';
import { destination, pino, stdTimeFunctions, type Logger } from 'pino';
import type { ReplayOptions, ServeOptions, ServerOptions } from '@/lib/config/flags';
import { openMemoryStore, openStore, recallFrom } from '@/lib/history/open-store';
import { identify } from '@/lib/kube/identity';
import { toTimestamp } from '@/lib/model/time';
import { shareMonitor } from '@/lib/monitor/accessor';
import { Monitor } from '@/lib/monitor/monitor';
import { listen, routeRequests } from '@/lib/server/http';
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

/** The troubles of the demo and of the past would only mislead whoever reads the log. */
const silent = () => createLogger('silent');

export async function serve(options: ServeOptions, openWebApp: OpenWebApp): Promise<void> {
  const retentionMs = options.retention;
  const cluster = findCluster(options);
  if (!cluster) {
    const why = options.demo ? '' : ' No kubeconfig or in-cluster account was found.';
    console.log(`This is the demo, on a simulated cluster.${why}`);
    const parts = { store: await openMemoryStore(), memory: null, logger: silent(), retentionMs };
    return serveDashboard(
      options,
      openWebApp,
      () => new Monitor({ ...parts, feed: demoFeed(options) }),
    );
  }

  const { name, client, createFeed } = cluster;
  console.log(`The cluster is ${name}, at ${client.target.server.origin}.`);
  const directory = resolve(options.dataDir ?? envPaths('leasewatch', { suffix: '' }).data);
  const store = await openStore(directory, { name, ...(await identify(client)) });
  if (store.path !== null) console.log(`Its history is in ${store.path}.`);
  const parts = {
    store,
    memory: await recallFrom(store),
    logger: createLogger(options.logLevel),
    retentionMs,
  };
  return serveDashboard(options, openWebApp, () => new Monitor({ ...parts, feed: createFeed() }));
}

export async function replay(
  files: string[],
  options: ReplayOptions,
  openWebApp: OpenWebApp,
): Promise<void> {
  const feed = await feedOfFiles(files, options.clusterName);
  console.log(`This is a replay, from ${toTimestamp(feed.options.startedAt)} on.`);
  const keepAll = { retentionMs: Infinity, recentMs: Infinity };
  const parts = {
    feed,
    store: await openMemoryStore(),
    memory: null,
    logger: silent(),
    ...keepAll,
  };
  return serveDashboard(options, openWebApp, () => new Monitor(parts));
}

async function serveDashboard(
  options: ServerOptions,
  openWebApp: OpenWebApp,
  createMonitor: () => Monitor,
): Promise<void> {
  const stop = stopSignal();
  const server = createServer();
  // Loading the web app blocks the process, so it is done before there is anything to watch.
  const handle = await openWebApp(options.basePath, server);
  server.on('request', routeRequests(handle, options.basePath));
  const origin = await listen(server, options);

  const monitor = createMonitor();
  shareMonitor(monitor);
  monitor.start();
  console.log(`leasewatch is serving ${origin}${options.basePath}`);

  if (!stop.aborted) await once(stop, 'abort');
  server.close();
  await Promise.all([monitor.stop(), sleep(DRAIN_MS)]);
  await exit(EXIT.ok);
}
