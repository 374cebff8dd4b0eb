import type { HolderFacts, Pod, WorkloadName } from './holder';

export function describeWorkload({ kind, namespace, name }: WorkloadName): string {
  return `${kind === 'StaticPod' ? 'static Pod' : kind} ${namespace}/${name}`;
}

export function hasFinished({ phase }: Pod): boolean {
  return phase === 'Succeeded' || phase === 'Failed';
}

/** In a word or two, much as kubectl's STATUS column has it. */
export function podStatus({ deleting, reason, phase, ready }: Pod): string {
  if (deleting) return 'Terminating';
  if (ready) return 'Ready';
  return reason ?? (phase === 'Running' ? 'Not ready' : phase);
}

export function describeExit({ container, code, reason }: NonNullable<Pod['lastExit']>): string {
  return `${container} exited with code ${code}${reason === null ? '' : ` (${reason})`}`;
}

/** The workload's Pods as they were when we looked, the holder's first. */
export function presentPods({ state, pod, standbys }: HolderFacts): Pod[] {
  return [...(pod && state === 'found' ? [pod] : []), ...(standbys ?? [])];
}

/** The Pods that could be leading. */
export function readyCandidates(facts: HolderFacts): Pod[] {
  return presentPods(facts).filter(({ ready, deleting }) => ready && !deleting);
}

/** How many Pods poll the lock while another leads, if we know. */
export function standbyCount(facts: HolderFacts | null): number | null {
  const running = facts?.standbys?.filter(({ phase, reason }) => phase === 'Running' && !reason);
  return running?.length ?? null;
}

export function namespacesOf(facts: HolderFacts | null): string[] {
  const found = [facts?.pod, facts?.workload, ...(facts?.standbys ?? [])];
  return found.flatMap((each) => each?.namespace ?? []);
}
