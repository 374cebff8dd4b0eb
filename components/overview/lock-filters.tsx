import { useRouter } from 'next/navigation';
import { ROLES, STATUSES } from '@/lib/model/vocabulary';
import { useLive } from '../live/live-provider';
import { Filter, Segmented } from '../ui/choices';
import { SearchBox } from '../ui/search-box';
import { useNamespace, useOverviewParams } from '../url/params';
import { namespacePath, withQuery } from '../url/paths';

const TABS = [...ROLES, 'all'] as const;
type Tab = (typeof TABS)[number];

const TAB_NAMES: Record<Tab, string> = {
  election: 'Elections',
  node: 'Nodes',
  heartbeat: 'Heartbeats',
  mutex: 'Mutexes',
  all: 'All',
};

export function LockFilters() {
  const { cluster } = useLive();
  const [{ q, role, status }, setParams] = useOverviewParams();
  const namespace = useNamespace();
  const router = useRouter();

  function count(tab: Tab): number | undefined {
    const roles = tab === 'all' ? ROLES : [tab];
    const counts =
      cluster &&
      roles.flatMap((each) => [...Object.values(cluster.locks[each]), cluster.ignored[each]]);
    return counts?.reduce((sum, each) => sum + each, 0);
  }

  function goToNamespace(chosen: string | null) {
    // The router's copy of the query lags behind a filter that was set a moment ago.
    const query = { ...Object.fromEntries(new URLSearchParams(location.search)), namespace: null };
    router.push(withQuery(chosen === null ? '/' : namespacePath(chosen), query), { scroll: false });
  }

  const namespaces = new Set([
    ...(cluster?.namespaces ?? []),
    ...(namespace === null ? [] : [namespace]),
  ]);
  return (
    <div className="flex flex-wrap items-center gap-2 border-b p-3">
      <div className="mr-auto max-w-full">
        <Segmented
          label="Role"
          values={TABS}
          value={role}
          onChange={(tab) => void setParams({ role: tab, limit: null })}
          describe={(tab) => (
            <>
              {TAB_NAMES[tab]}
              <span className="ml-1.5 hidden text-xs text-muted sm:inline">{count(tab)}</span>
            </>
          )}
        />
      </div>
      <SearchBox
        label="Search locks and holders"
        value={q}
        onChange={(text) => void setParams({ q: text })}
      />
      <Filter
        label="Namespace"
        any="All namespaces"
        values={[...namespaces]}
        value={namespace}
        onChange={goToNamespace}
      />
      <Filter
        label="Status"
        any="Any status"
        values={STATUSES}
        value={status}
        onChange={(chosen) => void setParams({ status: chosen })}
      />
    </div>
  );
}
