import type { Finding } from '@/lib/model/finding';
import { worseOf } from '@/lib/model/finding-order';
import { matchesAny } from '@/lib/model/patterns';
import type { FindingKind, ReceiverType, Severity } from '@/lib/model/vocabulary';

/** Which findings a receiver hears of. A list that is left out lets everything through. */
export interface Interest {
  /** That or worse. */
  severity: Severity;
  kinds?: FindingKind[] | undefined;
  clusters?: string[] | undefined;
  namespaces?: string[] | undefined;
  /** Also those that an open finding explains. */
  children: boolean;
}

export const DEFAULT_INTEREST: Interest = { severity: 'critical', children: false };

/** One address. Each peer of an Alertmanager is a receiver, so that none waits for another. */
export interface Receiver {
  /** What its messages are stored under. */
  id: string;
  /** All that a log, a page or a metric says of it. The URL and the headers are secrets. */
  name: string;
  type: ReceiverType;
  url: string;
  headers: Record<string, string>;
  interest: Interest;
  /** How long after it heard of a finding it may hear of the end. */
  holdMs: number;
}

export function isOfInterest(interest: Interest, finding: Finding): boolean {
  const { severity, kinds, clusters, namespaces } = interest;
  if (worseOf(finding.severity, severity) !== finding.severity) return false;
  if (kinds && !kinds.includes(finding.kind)) return false;
  if (clusters && !matchesAny(clusters, finding.cluster)) return false;
  if (!namespaces) return true;
  // A finding with no lock is in no namespace, so it has to be asked for by kind.
  if (finding.locks.length === 0) return kinds !== undefined;
  return finding.locks.some(({ namespace }) => matchesAny(namespaces, namespace));
}
