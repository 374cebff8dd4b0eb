import { homedir } from 'node:os';
import type { Options } from '@/lib/config/options';
import { DemoFeed } from '@/lib/demo/demo-feed';
import { findTarget, SERVICE_ACCOUNT_DIRECTORY } from '@/lib/kube/target';
import type { Feed } from '@/lib/monitor/feed';
import { LiveFeed } from '@/lib/monitor/live-feed';

/** Checks the configuration now. The feed is made later, so that its clock starts with it. */
export function chooseFeed(options: Options): { notice: string; createFeed: () => Feed } {
  const { clusterName, namespace } = options;
  const target = options.demo
    ? null
    : findTarget(options, {
        env: process.env,
        home: homedir(),
        serviceAccountDirectory: SERVICE_ACCOUNT_DIRECTORY,
      });

  if (!target) {
    const why = options.demo ? '' : ' No kubeconfig or in-cluster account was found.';
    return {
      notice: `This is the demo, on a simulated cluster.${why}`,
      createFeed: () => new DemoFeed(clusterName ?? 'demo', namespace),
    };
  }
  const cluster = clusterName ?? target.context ?? 'default';
  return {
    notice: `The cluster is ${cluster}, at ${target.server.origin}.`,
    createFeed: () => new LiveFeed(target, cluster, namespace),
  };
}
