import type { Lock } from '@/lib/model/lock';
import { lockKey } from '@/lib/model/names';

export interface Row {
  lock: Lock;
  /** It no longer belongs in the table, and is no longer updated. It only keeps its place. */
  hasLeft: boolean;
}

/** The latest locks in the order of `held`, with newcomers last. With nothing held, as they come. */
export function steadyRows(latest: Lock[], held: Lock[] | null): Row[] {
  const unplaced = new Map(latest.map((lock) => [lockKey(lock), lock]));
  const kept = (held ?? []).map((before): Row => {
    const lock = unplaced.get(lockKey(before));
    unplaced.delete(lockKey(before));
    return { lock: lock ?? { ...before, status: 'unknown', confirmed: false }, hasLeft: !lock };
  });
  return [...kept, ...[...unplaced.values()].map((lock) => ({ lock, hasLeft: false }))];
}
