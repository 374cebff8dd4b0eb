import type { Lock } from './lock';
import type { RecordKind } from './vocabulary';

/** The kind of object that the lock is judged by. One with no record left is taken for a Lease. */
export function speakingKind({ records }: Lock): RecordKind {
  return records.find(({ speaks }) => speaks)?.kind ?? 'Lease';
}
