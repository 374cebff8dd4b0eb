import type { NextStep } from '../finding';
import type { Webhook } from '../stall';
import { kubectl, type Context } from './kubectl';

export function checkControlPlane(context: Context): NextStep {
  return {
    text: 'Ask the API server whether it and etcd are ready.',
    command: kubectl(context, 'get', '--raw', '/readyz?verbose'),
  };
}

export function checkEtcd(context: Context): NextStep {
  return {
    text: "Look for restarts of etcd. In its log, look for slow disk writes, defragmentation and a change of etcd's own leader.",
    command: kubectl(
      context,
      '-n',
      'kube-system',
      'get',
      'pods',
      '-o',
      'wide',
      '--selector=component=etcd',
    ),
  };
}

export function listWebhooks(context: Context): NextStep {
  return {
    text: 'Look for an admission webhook that matches leases. A dead one blocks every renewal.',
    command: kubectl(
      context,
      'get',
      'validatingwebhookconfigurations,mutatingwebhookconfigurations',
    ),
  };
}

export function readWebhook(context: Context, { kind, configuration }: Webhook): NextStep {
  return {
    text: "See where this webhook's server runs, and check that it is up. Leases are best left out of its rules.",
    command: kubectl(context, 'get', `${kind.toLowerCase()}/${configuration}`, '-o', 'yaml'),
  };
}

export function listNodes(context: Context, zone: string | null): NextStep {
  const filter = zone === null ? [] : [`--selector=topology.kubernetes.io/zone=${zone}`];
  return {
    text:
      zone === null
        ? 'List the Nodes.'
        : "List the zone's Nodes, and check your provider's status page.",
    command: kubectl(context, 'get', 'nodes', ...filter),
  };
}

export function describeNode(context: Context, node: string): NextStep {
  return {
    text: "Read the Node's conditions and recent events.",
    command: kubectl(context, 'describe', `node/${node}`),
  };
}

export function listPodsOnNode(context: Context, node: string): NextStep {
  const selector = `--field-selector=spec.nodeName=${node}`;
  return {
    text: 'See what runs there.',
    command: kubectl(context, 'get', 'pods', '-A', '-o', 'wide', selector),
  };
}
