'use client';

import type { Finding } from '@/lib/model/finding';
import { lockKey } from '@/lib/model/names';
import type { Page } from '@/lib/model/view';
import { useFindingsVersion, useResource } from '../live/use-resource';
import { AppLink } from '../ui/app-link';
import { SeverityBadge, Tag } from '../ui/badges';
import { EmptyState } from '../ui/empty-state';
import { Headline } from '../ui/headline';
import { NextSteps } from '../ui/next-steps';
import { Panel } from '../ui/panel';
import { Placeholder } from '../ui/placeholder';
import { Elapsed, Time } from '../ui/time';
import { toneOfSeverity } from '../ui/tone';
import { usePathParams } from '../url/params';
import { apiUrl, findingPath, lockPath } from '../url/paths';
import { EvidenceList } from './evidence-list';
import { FindingCharts } from './finding-charts';
import { FindingExports } from './finding-exports';
import { FindingList } from './finding-list';

export function FindingScreen() {
  const { id = '' } = usePathParams();
  const version = useFindingsVersion();
  const { data: finding, error } = useResource<Finding>(apiUrl(findingPath(id)), { version });

  if (error?.status === 404) {
    return (
      <EmptyState title="There is no such finding" isPage>
        <p>It may be older than the history that is kept, or belong to another cluster.</p>
        <AppLink to="/findings" className="link">
          See the findings that there are
        </AppLink>
      </EmptyState>
    );
  }
  if (finding?.id !== id) {
    return (
      <div className="card">
        <Placeholder error={error} />
      </div>
    );
  }

  const [lock] = finding.locks;
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
        <Labels finding={finding} />
        <FindingExports id={id} />
      </div>
      <FindingHeadline finding={finding} />
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <Panel title="Evidence">
          <EvidenceList finding={finding} />
        </Panel>
        <Panel title="What to run">
          <NextSteps steps={finding.nextSteps} />
        </Panel>
      </div>
      {lock && finding.timings && (
        <FindingCharts key={id} finding={finding} lock={lock} timings={finding.timings} />
      )}
      <Children key={`children of ${id}`} parentId={id} />
    </>
  );
}

function Labels({ finding }: { finding: Finding }) {
  return (
    <p className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1">
      <SeverityBadge finding={finding} />
      <Tag>{finding.kind}</Tag>
      {finding.locks.map((lock) => (
        <AppLink key={lockKey(lock)} to={lockPath(lock)} className="min-w-0 wrap-anywhere link">
          {lockKey(lock)}
        </AppLink>
      ))}
      {finding.parentId !== null && (
        <AppLink to={findingPath(finding.parentId)} className="link">
          Part of a larger finding
        </AppLink>
      )}
    </p>
  );
}

function FindingHeadline({ finding }: { finding: Finding }) {
  const { severity, summary, since, resolvedAt } = finding;
  const span = (
    <>
      {resolvedAt === null ? 'Open. Since ' : 'Resolved. From '}
      <Time at={since} />, for <Elapsed since={since} until={resolvedAt} />
    </>
  );
  return (
    <Headline
      label="Finding"
      tone={resolvedAt === null ? toneOfSeverity(severity) : 'neutral'}
      aside={span}
    >
      <h1 className="font-semibold">{summary}</h1>
    </Headline>
  );
}

function Children({ parentId }: { parentId: string }) {
  const url = apiUrl('/findings', { parentId, state: 'all' });
  const { data } = useResource<Page<Finding>>(url, { version: useFindingsVersion() });
  if (!data?.total) return null;
  return (
    <Panel title="Findings that this one explains">
      <FindingList findings={data.items} />
    </Panel>
  );
}
