import { createServer } from 'node:http';
import { destination, pino, stdTimeFunctions, type Logger } from 'pino';
import type { Options } from '@/lib/config/options';
import { shareMonitor } from '@/lib/monitor/accessor';
import { logChanges } from '@/lib/monitor/change-log';
import { Monitor } from '@/lib/monitor/monitor';
import { listen, routeRequests } from '@/lib/server/http';
import type { OpenWebApp } from '@/lib/server/web-app';
import { chooseFeed } from './choose-feed';

/** Time for the end of each stream to reach its client. */
const DRAIN_MS = 100;

function createLogger(level: string): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  const options = { level, base: null, timestamp: stdTimeFunctions.isoTime, formatters };
  return pino(options, destination({ fd: process.stderr.fd, sync: true }));
}

export async function serve(options: Options, openWebApp: OpenWebApp): Promise<void> {
  const { notice, createFeed } = chooseFeed(options);
  const server = createServer();
  let monitor: Monitor | null = null;

  const shutDown = () => {
    server.close();
    monitor?.stop();
    setTimeout(() => process.exit(0), DRAIN_MS);
  };
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, shutDown);

  // Loading the web app blocks the process, so it is done before there is anything to watch.
  const handle = await openWebApp(options.basePath, server);
  server.on('request', routeRequests(handle, options.basePath));
  const origin = await listen(server, options);

  const feed = createFeed();
  // The demo's made-up troubles would only mislead whoever reads the log.
  monitor = new Monitor(
    feed,
    logChanges(createLogger(feed.simulated ? 'silent' : options.logLevel)),
  );
  shareMonitor(monitor);
  monitor.start();
  console.log(`${notice}\nleasewatch is serving ${origin}${options.basePath}`);
}
