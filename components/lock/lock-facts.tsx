import type { Lock } from '@/lib/model/lock';
import { formatDuration, SECOND_MS } from '@/lib/model/time';
import { useNow } from '../live/server-clock';
import { formatSilence } from '../overview/silence-bar';
import { Time } from '../ui/time';
import { Fact, NOTHING } from './fact';

export function LockFacts({ lock }: { lock: Lock }) {
  const { leaseDurationSeconds, cadenceMs, transitions, silentSince } = lock;
  const durationMs = leaseDurationSeconds === null ? null : leaseDurationSeconds * SECOND_MS;
  return (
    <dl className="grid grid-cols-2 gap-x-6 gap-y-4 card p-4 sm:grid-cols-3 lg:grid-cols-5">
      <Fact
        name={lock.holder === null ? 'Last write' : 'Last renewal'}
        note={lock.confirmed ? 'by our clock' : 'unconfirmed'}
      >
        {silentSince === null ? NOTHING : <Time at={silentSince} />}
      </Fact>
      <Fact name="Headroom" note="the duration less the silence">
        <Headroom lock={lock} durationMs={durationMs} />
      </Fact>
      <Fact name="Lease duration" note="how long a renewal lasts">
        {durationMs === null ? NOTHING : formatDuration(durationMs)}
      </Fact>
      <Fact name="Cadence" note={lock.cadenceLearned ? 'the usual gap' : 'assumed until learned'}>
        {cadenceMs === null ? NOTHING : formatDuration(cadenceMs)}
      </Fact>
      {lock.role === 'election' && (
        <Fact
          name="Leader changes"
          note={
            transitions === null
              ? 'while watched'
              : `while watched; ${transitions.toLocaleString('en')} in all`
          }
        >
          {lock.leaderChanges}
        </Fact>
      )}
    </dl>
  );
}

function Headroom({ lock, durationMs }: { lock: Lock; durationMs: number | null }) {
  const now = useNow();
  const isRunning = lock.confirmed && ['renewing', 'late', 'expired'].includes(lock.status);
  if (!isRunning || durationMs === null || lock.silentSince === null) return NOTHING;
  const headroomMs = durationMs - Math.max(0, now - Date.parse(lock.silentSince));
  return lock.status === 'expired' ? 'none' : formatSilence(headroomMs);
}
