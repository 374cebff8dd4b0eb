// All that crosses the engine's boundary. Times are milliseconds on the monitor's clock.

import type { Measured } from '@/lib/health/rhythm';
import type { Finding } from '@/lib/model/finding';
import type { BlindPeriod, Term } from '@/lib/model/history';
import type { SourceName } from '@/lib/model/names';
import type { Resource, Role, SourceFault, Status } from '@/lib/model/vocabulary';

export interface ObjectName {
  resource: Resource;
  /** Null for a Node. */
  namespace: string | null;
  name: string;
}

export type ReadOutcome =
  { state: 'found'; object: unknown } | { state: 'missing' } | { state: 'unanswered' };

export type ProbeOutcome =
  | { state: 'answered'; reads: ReadOutcome[] }
  | { state: 'stalled'; detail: string }
  | { state: 'unreachable'; message: string };

export type WatchEventType = 'ADDED' | 'MODIFIED' | 'DELETED';

/** Something that a cluster told us. */
export type Report =
  | { type: 'listed'; source: SourceName; objects: unknown[]; serverTime: number | null }
  | { type: 'watching'; source: SourceName }
  | { type: 'event'; source: SourceName; event: WatchEventType; object: unknown }
  | { type: 'failed'; source: SourceName; fault: SourceFault; message: string }
  | { type: 'probed'; id: number; outcome: ProbeOutcome }
  | { type: 'read'; id: number; outcome: ReadOutcome };

/** `paused` says that our own process did not run for a while. */
export type Input = (Report | { type: 'tick' } | { type: 'paused'; since: number }) & {
  at: number;
};

export type Request =
  | { type: 'probe'; id: number; objects: ObjectName[] }
  | { type: 'read'; id: number; object: ObjectName }
  | { type: 'relist'; source: SourceName };

/** What places a lock in a list. A plain renewal leaves it as it was. */
export interface Standing {
  role: Role;
  status: Status;
  holder: string | null;
  exists: boolean;
}

export type Change =
  | { type: 'lock'; key: string; before: Standing; moved: boolean }
  | { type: 'renewal'; key: string; renewal: Measured }
  | { type: 'term'; term: Term }
  | { type: 'term-withdrawn'; term: Term }
  | { type: 'finding'; finding: Finding }
  | { type: 'source'; source: SourceName }
  | { type: 'blind'; source: SourceName; period: BlindPeriod };

export interface Output {
  changes: Change[];
  requests: Request[];
}
