// What a command is pointed at: a real cluster, the demo, or recordings.

import { homedir } from 'node:os';
import { ConfigError } from '@/lib/config/config-error';
import type { ClusterOptions } from '@/lib/config/flags';
import { DemoFeed } from '@/lib/demo/demo-feed';
import { mergeRecordings } from '@/lib/evidence/merge-recordings';
import { readRecording } from '@/lib/evidence/read-recording';
import { ReplayFeed } from '@/lib/evidence/replay-feed';
import { Client } from '@/lib/kube/client';
import { findTarget, SERVICE_ACCOUNT_DIRECTORY } from '@/lib/kube/target';
import type { Feed } from '@/lib/monitor/feed';
import { LiveFeed } from '@/lib/monitor/live-feed';

export interface RealCluster {
  name: string;
  client: Client;
  /** Called at the last moment, since a feed's clock starts with it. */
  createFeed: () => Feed;
}

/** Null with --demo, or with no configuration at all. */
export function findCluster(options: ClusterOptions): RealCluster | null {
  const machine = {
    env: process.env,
    home: homedir(),
    serviceAccountDirectory: SERVICE_ACCOUNT_DIRECTORY,
  };
  const target = options.demo ? null : findTarget(options, machine);
  if (!target) return null;

  const { context } = target;
  const name = options.clusterName ?? context ?? 'default';
  const client = new Client(target);
  const subject = { cluster: name, context, namespaces: options.namespace };
  return { name, client, createFeed: () => new LiveFeed(client, subject) };
}

export function demoFeed({ clusterName, namespace }: ClusterOptions): Feed {
  return new DemoFeed(clusterName ?? 'demo', namespace);
}

/** A verdict or a recording of the demo must never pass for a real cluster's. */
export function feedAskedFor(options: ClusterOptions): Feed {
  const cluster = findCluster(options);
  if (cluster) return cluster.createFeed();
  if (options.demo) return demoFeed(options);
  throw new ConfigError(
    'No kubeconfig or in-cluster account was found. Give --kubeconfig, or --demo.',
  );
}

export async function feedOfFiles(files: string[], clusterName: string | undefined): Promise<Feed> {
  const recordings = [];
  for (const file of new Set(files)) {
    const recording = await readRecording(file);
    for (const warning of recording.warnings) console.error(`leasewatch: warning: ${warning}`);
    recordings.push(recording);
  }
  return new ReplayFeed(mergeRecordings(recordings, clusterName));
}
