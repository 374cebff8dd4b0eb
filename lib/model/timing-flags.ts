import type { ElectionTimings } from './survival';
import { SECOND_MS } from './time';

export const PROGRAMS = ['Kubernetes', 'CSI sidecar', 'controller-runtime'] as const;
export type Program = (typeof PROGRAMS)[number];

const FLAG_PREFIXES = { Kubernetes: '--leader-elect', 'CSI sidecar': '--leader-election' };

function inGo(ms: number): string {
  const duration =
    ms % SECOND_MS === 0 ? `${ms / SECOND_MS} * time.Second` : `${ms} * time.Millisecond`;
  return `ptr.To(${duration})`;
}

/** What to paste: flags, or for controller-runtime, which has none, fields of `manager.Options`. */
export function settingsFor(program: Program, timings: ElectionTimings): string {
  const { durationMs, deadlineMs, retryMs } = timings;
  if (program === 'controller-runtime') {
    return [
      `LeaseDuration: ${inGo(durationMs)},`,
      `RenewDeadline: ${inGo(deadlineMs)},`,
      `RetryPeriod:   ${inGo(retryMs)},`,
    ].join('\n');
  }
  const flags = {
    'lease-duration': durationMs,
    'renew-deadline': deadlineMs,
    'retry-period': retryMs,
  };
  return Object.entries(flags)
    .map(([name, ms]) => `${FLAG_PREFIXES[program]}-${name}=${ms / SECOND_MS}s`)
    .join('\n');
}

/** Which to offer first. */
export function guessProgram(lockName: string): Program {
  if (/csi|^external-(attacher|resizer|snapshotter)/.test(lockName)) return 'CSI sidecar';
  return /^(kube-|cloud-controller)/.test(lockName) ? 'Kubernetes' : 'controller-runtime';
}
