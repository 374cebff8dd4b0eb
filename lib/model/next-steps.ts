// Read-only kubectl commands, for findings and for the Lock screen. Anything that came from a
// cluster is quoted, and a holder becomes an argument only if it could be a Pod's name.

import type { NextStep } from './finding';
import type { Pod, Workload } from './holder';
import { shortHolder, type LockName, type SourceName } from './names';
import type { Webhook } from './stall';
import type { RecordKind, SourceState } from './vocabulary';

type Context = string | null;

const NEEDS_NO_QUOTES = /^[\w@%+=:,./-]+$/;
const POD_NAME = /^[a-z]([a-z0-9.-]{0,251}[a-z0-9])?$/;
const BARE_UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

function quote(word: string): string {
  // A terminal acts on a pasted control character whether or not it is quoted.
  const printable = word.replace(/\p{Cc}/gu, '?');
  return NEEDS_NO_QUOTES.test(printable) ? printable : `'${printable.replaceAll("'", `'\\''`)}'`;
}

function kubectl(context: Context, ...words: string[]): string {
  const target = context === null ? [] : [`--context=${context}`];
  return ['kubectl', ...target, ...words].map(quote).join(' ');
}

export function readRecord(context: Context, lock: LockName, kind: RecordKind): NextStep {
  const object = `${kind.toLowerCase()}/${lock.name}`;
  return {
    text: 'Read the lock as it is now.',
    command: kubectl(context, '-n', lock.namespace, 'get', object, '-o', 'yaml'),
  };
}

export function findHolderPod(context: Context, lock: LockName, holder: string | null): NextStep {
  const host = holder === null ? '' : shortHolder(holder);
  if (!POD_NAME.test(host) || BARE_UUID.test(host)) {
    return {
      text: "The holder names no Pod. Look for its controller among the namespace's Pods.",
      command: kubectl(context, '-n', lock.namespace, 'get', 'pods', '-o', 'wide'),
    };
  }
  const selector = `--field-selector=metadata.name=${host}`;
  return {
    text: "Check the holder's Pod for restarts. If there is none, it is gone or the name is a Node's.",
    command: kubectl(context, 'get', 'pods', '-A', '-o', 'wide', selector),
  };
}

export function listCandidates(context: Context, lock: LockName): NextStep {
  return {
    text: 'See whether any replica is running to take over. It may be in another namespace.',
    command: kubectl(context, '-n', lock.namespace, 'get', 'deployments,statefulsets,pods'),
  };
}

export function listLeases(context: Context, namespace: string | null): NextStep {
  return {
    text: 'See whether it is there under another name.',
    command: kubectl(
      context,
      ...(namespace === null ? ['-A'] : ['-n', namespace]),
      'get',
      'leases',
    ),
  };
}

export function checkMayCreateLock(context: Context, namespace: string): NextStep {
  const account = '--as=system:serviceaccount:NAMESPACE:ACCOUNT';
  return {
    text: "Fill in the controller's service account, and check that it may create its lock.",
    command: kubectl(context, '-n', namespace, 'auth', 'can-i', 'create', 'leases', account),
  };
}

export function listElectionEvents(context: Context, lock: LockName): NextStep {
  const selector = `--field-selector=involvedObject.name=${lock.name}`;
  return {
    text: 'See who announced that they won or lost it in the last hour.',
    command: kubectl(context, '-n', lock.namespace, 'get', 'events', selector),
  };
}

export function checkControlPlane(context: Context): NextStep {
  return {
    text: 'Ask the API server whether it and etcd are ready.',
    command: kubectl(context, 'get', '--raw', '/readyz?verbose'),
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

export function describePod(context: Context, { namespace, name }: Pod): NextStep {
  return {
    text: "Read the Pod's state, restarts and recent events.",
    command: kubectl(context, '-n', namespace, 'describe', `pod/${name}`),
  };
}

/** With `previous`, the log of the container that last exited, which ends with the reason. */
export function readLog(context: Context, pod: Pod, { previous = false } = {}): NextStep {
  const exited = previous && pod.restarts > 0 ? pod.lastExit : null;
  const which = exited ? [`--container=${exited.container}`, '--previous'] : ['--all-containers'];
  return {
    text: exited
      ? `Read why ${pod.name} last exited.`
      : `Read what ${pod.name} says of its election.`,
    command: kubectl(
      context,
      '-n',
      pod.namespace,
      'logs',
      `pod/${pod.name}`,
      ...which,
      '--tail=200',
    ),
  };
}

export function listReplicas(context: Context, { namespace, selector }: Workload): NextStep {
  const labels = Object.entries(selector).map((pair) => pair.join('='));
  const filter = labels.length === 0 ? [] : [`--selector=${labels.join()}`];
  return {
    text: "List the workload's Pods.",
    command: kubectl(context, '-n', namespace, 'get', 'pods', '-o', 'wide', ...filter),
  };
}

export function readManagers(context: Context, lock: LockName, kind: RecordKind): NextStep {
  const object = `${kind.toLowerCase()}/${lock.name}`;
  return {
    text: 'See which programs have written the lock, and what labels they left.',
    command: kubectl(
      context,
      '-n',
      lock.namespace,
      'get',
      object,
      '-o',
      'yaml',
      '--show-managed-fields',
    ),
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

export function readWebhook(context: Context, { kind, configuration }: Webhook): NextStep {
  return {
    text: "See where this webhook's server runs, and check that it is up. Leases are best left out of its rules.",
    command: kubectl(context, 'get', `${kind.toLowerCase()}/${configuration}`, '-o', 'yaml'),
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

export function checkAccountAccess(
  context: Context,
  lock: LockName,
  kind: RecordKind,
  pod: Pod,
): NextStep {
  const account = `--as=system:serviceaccount:${pod.namespace}:${pod.serviceAccount}`;
  return {
    text: 'After you change the role, this should answer no.',
    command: kubectl(
      context,
      '-n',
      lock.namespace,
      'auth',
      'can-i',
      'update',
      `${kind.toLowerCase()}/${lock.name}`,
      account,
    ),
  };
}

export function checkLockAccess(
  context: Context,
  lock: LockName,
  kind: RecordKind,
  { verb, account }: { verb: string; account: string },
): NextStep {
  // RBAC cannot grant a create by name.
  const object = verb === 'create' ? kind.toLowerCase() : `${kind.toLowerCase()}/${lock.name}`;
  return {
    text: 'Ask as that account. Once the role is right, this answers yes.',
    command: kubectl(
      context,
      '-n',
      lock.namespace,
      'auth',
      'can-i',
      verb,
      object,
      `--as=${account}`,
    ),
  };
}

export function listRoleBindings(context: Context, lock: LockName): NextStep {
  return {
    text: "See which accounts have a role in the lock's namespace.",
    command: kubectl(context, '-n', lock.namespace, 'get', 'rolebindings', '-o', 'wide'),
  };
}

/** The log that says why a renewal failed is that of the container before its restart. */
export function collectLog(context: Context, namespace: string, host: string): NextStep[] {
  if (!POD_NAME.test(host) || BARE_UUID.test(host)) return [];
  const flags = ['--all-containers', '--prefix', '--timestamps', '--ignore-errors', '--previous'];
  const logs = kubectl(context, '-n', namespace, 'logs', `pod/${host}`, ...flags);
  return [
    {
      text: 'Find out from its log why it lost the lock. If it has not restarted, leave out --previous.',
      command: `${logs} | leasewatch check --file -`,
    },
  ];
}

/** A dry run, like every command here: taking the flag away is the reader's decision. */
export function tryDeleting(
  context: Context,
  text: string,
  namespace: string,
  objects: string[],
): NextStep {
  return {
    text: `${text} This is a dry run: review it, then leave out --dry-run.`,
    command: kubectl(context, '-n', namespace, 'delete', '--dry-run=server', ...objects),
  };
}

function checkPermission(context: Context, source: SourceName): NextStep {
  const scope = source.namespace === null ? ['-A'] : ['-n', source.namespace];
  return {
    text: `Grant leasewatch's account get, list and watch on ${source.resource}. Check as that account:`,
    command: kubectl(context, 'auth', 'can-i', 'watch', source.resource, ...scope),
  };
}

function checkIdentity(context: Context): NextStep {
  return {
    text: 'Log in again or replace the credential, then check that the cluster accepts it.',
    command: kubectl(context, 'auth', 'whoami'),
  };
}

/** What to do about a source that cannot be read. */
export function remedyFor(context: Context, source: SourceName, state: SourceState): NextStep {
  if (state === 'forbidden') return checkPermission(context, source);
  return state === 'unauthorized' ? checkIdentity(context) : checkControlPlane(context);
}

/** Answers yes where `--authorize rbac` shows the user a namespace. */
export function checkOwnAccess(context: Context, namespace: string | null): string {
  const scope = namespace === null ? [] : [`--namespace=${namespace}`];
  return kubectl(context, 'auth', 'can-i', 'list', 'leases.coordination.k8s.io', ...scope);
}
