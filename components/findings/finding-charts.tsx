import type { Finding } from '@/lib/model/finding';
import type { LockHistory } from '@/lib/model/history';
import type { Lock } from '@/lib/model/lock';
import type { LockName } from '@/lib/model/names';
import { MINUTE_MS, toTimestamp } from '@/lib/model/time';
import { RenewalCharts } from '../charts/renewal-charts';
import { serverNow } from '../live/server-clock';
import { useResource } from '../live/use-resource';
import { Panel } from '../ui/panel';
import { Placeholder } from '../ui/placeholder';
import { apiUrl, lockPath } from '../url/paths';

const BEFORE_MS = 2 * MINUTE_MS;
const AFTER_MS = MINUTE_MS;

/** The lock's charts around the time of the finding. */
export function FindingCharts({ finding, name }: { finding: Finding; name: LockName }) {
  const { since, resolvedAt } = finding;
  const version = resolvedAt;
  const lock = useResource<Lock>(apiUrl(lockPath(name)), { version });
  const history = useResource<LockHistory>(`history of ${finding.id}`, {
    version,
    locate() {
      const until = Date.parse(resolvedAt ?? '') + AFTER_MS;
      const from = toTimestamp(Date.parse(since) - BEFORE_MS);
      const to = until < serverNow() ? toTimestamp(until) : null;
      return apiUrl(`${lockPath(name)}/history`, { from, to });
    },
  });

  if (lock.error?.status === 404) return null;
  return (
    <Panel title="Renewal latency around this finding">
      {lock.data && history.data ? (
        <RenewalCharts lock={lock.data} history={history.data} />
      ) : (
        <Placeholder error={lock.error ?? history.error} rows={12} />
      )}
    </Panel>
  );
}
