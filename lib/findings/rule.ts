import type { Sight } from '@/lib/health/sight';
import type { Tenure } from '@/lib/health/tenure';
import type { TrackedLock } from '@/lib/health/tracked-lock';
import type { Evidence, NextStep, Timings } from '@/lib/model/finding';
import type { FindingKind, Severity } from '@/lib/model/vocabulary';

/** `undecided` leaves a finding as it is: open if it was, and unopened if it was not. */
export type Verdict = 'firing' | 'clear' | 'undecided';

export interface Description {
  severity: Severity;
  since: number;
  summary: string;
  timings: Timings | null;
  evidence: Evidence[];
  nextSteps: NextStep[];
}

/** Looks up the id of the open finding of that kind about the same subject. */
export type OpenFindingId = (kind: FindingKind) => string | null;

export interface Rule<Subject> {
  kind: FindingKind;
  /** Runs at every renewal of every lock, so it builds no text. */
  judge(subject: Subject, openId: OpenFindingId): Verdict;
  describe(subject: Subject): Description;
  /** One sentence on why the finding is over. */
  explainEnd(subject: Subject): string;
  /** The finding that explains this one, if there is one. */
  parent?(subject: Subject, openId: OpenFindingId): string | null;
}

/** A direct read of a lock. It is `pending` until answered or given up on. */
export type RecordCheck = 'pending' | 'unchanged' | 'unanswered';
export type NodeCheck = 'pending' | 'present' | 'being-removed' | 'gone' | 'unanswered';

/** What is known of the control plane during a lock's silence. */
export type ControlPlaneState =
  | { state: 'stalled'; at: number; detail: string }
  | { state: 'accepting-writes' }
  | { state: 'unknown' };

export interface LockSubject {
  lock: TrackedLock;
  tenure: Tenure;
  inSight: boolean;
  context: string | null;
  controlPlane(): ControlPlaneState;
  /** Asks the API server the first time that it is called in a silence. */
  checkRecord(): RecordCheck;
  /** The same, for the Node that the lock is named for. */
  checkNode(): NodeCheck;
}

export interface SourceSubject {
  sight: Sight;
  now: number;
  context: string | null;
  /** The open finding that already says that the API server cannot be used, if it is another's. */
  outageFindingId: string | null;
}
