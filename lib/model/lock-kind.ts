import type { Lock } from './lock';
import type { RecordKind, Role } from './vocabulary';

/** The kind of object that the lock is judged by. One with no record left is taken for a Lease. */
export function speakingKind({ records }: Lock): RecordKind {
  return records.find(({ speaks }) => speaks)?.kind ?? 'Lease';
}

const CLIENT_GO_FORMATS = new Set(['lease', 'client-go']);

/** Whether client-go's three timings, and so our advice on them, apply. */
export function isTunable(role: Role, records: { format: string }[]): boolean {
  return role === 'election' && records.every(({ format }) => CLIENT_GO_FORMATS.has(format));
}
