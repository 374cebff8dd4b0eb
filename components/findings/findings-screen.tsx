'use client';

import { Inbox } from 'lucide-react';
import type { Finding } from '@/lib/model/finding';
import { compareOpenFindings } from '@/lib/model/finding-order';
import type { Page } from '@/lib/model/view';
import { FINDING_KINDS, FINDING_STATES, SEVERITIES } from '@/lib/model/vocabulary';
import { useFindingsVersion, useResource } from '../live/use-resource';
import { Filter, Segmented } from '../ui/choices';
import { EmptyState } from '../ui/empty-state';
import { Panel } from '../ui/panel';
import { Placeholder } from '../ui/placeholder';
import { SearchBox } from '../ui/search-box';
import { ShowMore } from '../ui/show-more';
import { useFindingsParams } from '../url/params';
import { apiUrl } from '../url/paths';
import { FindingList } from './finding-list';

const STATE_NAMES = { open: 'Open', resolved: 'Resolved', all: 'All' };

export function FindingsScreen() {
  const [{ q, state, severity, kind }, setParams] = useFindingsParams();
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="mr-auto text-xl font-semibold">Findings</h1>
        <Segmented
          label="State"
          values={FINDING_STATES}
          value={state}
          describe={(each) => STATE_NAMES[each]}
          onChange={(chosen) => void setParams({ state: chosen })}
        />
        <SearchBox
          label="Search findings"
          value={q}
          onChange={(text) => void setParams({ q: text })}
        />
        <Filter
          label="Severity"
          any="Any severity"
          values={SEVERITIES}
          value={severity}
          onChange={(chosen) => void setParams({ severity: chosen })}
        />
        <Filter
          label="Kind"
          any="Any kind"
          values={FINDING_KINDS}
          value={kind}
          onChange={(chosen) => void setParams({ kind: chosen })}
        />
      </div>
      {state !== 'resolved' && <FindingsInState state="open" />}
      {state !== 'open' && <FindingsInState state="resolved" />}
    </>
  );
}

function FindingsInState({ state }: { state: 'open' | 'resolved' }) {
  const [params, setParams] = useFindingsParams();
  const url = apiUrl('/findings', { ...params, state });
  const { data, error } = useResource<Page<Finding>>(url, { version: useFindingsVersion() });
  const isFiltered = params.q !== '' || params.severity !== null || params.kind !== null;

  return (
    <Panel title={STATE_NAMES[state]} aside={<span className="text-muted">{data?.total}</span>}>
      {!data && <Placeholder error={error} rows={3} />}
      {data?.total === 0 && (
        <EmptyState
          title={isFiltered ? `No ${state} finding matches` : `No ${state} findings`}
          icon={Inbox}
        />
      )}
      {data && (
        <>
          <FindingList
            folded={!isFiltered}
            findings={state === 'open' ? data.items.toSorted(compareOpenFindings) : data.items}
          />
          <ShowMore
            shown={data.items.length}
            total={data.total}
            onLimit={(limit) => void setParams({ limit })}
          />
        </>
      )}
    </Panel>
  );
}
