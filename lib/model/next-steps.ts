// Read-only kubectl commands, for findings and for the Lock screen. Anything that came from a
// cluster is quoted, and a holder becomes an argument only if it could be a Pod's name.

import type { NextStep } from './finding';
import { shortHolder, type LockName, type SourceName } from './names';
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
