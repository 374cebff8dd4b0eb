'use client';

import { Inbox } from 'lucide-react';
import type { NodesReport } from '@/lib/model/nodes';
import { useLive } from '../live/live-provider';
import { useFindingsVersion, useResource } from '../live/use-resource';
import { EmptyState } from '../ui/empty-state';
import { Headline } from '../ui/headline';
import { Placeholder } from '../ui/placeholder';
import { apiUrl } from '../url/paths';
import { HeatMap } from './heat-map';
import { LeakPanel } from './leak-panel';
import { judgeNodes } from './nodes-verdict';
import { WorstNodes } from './worst-nodes';

export function NodesScreen() {
  const { cluster, connection } = useLive();
  const version = [useFindingsVersion(), JSON.stringify(cluster?.locks.node)].join();
  const { data: report, error } = useResource<NodesReport>(apiUrl('/nodes'), { version });
  if (!report) {
    return (
      <div className="card">
        <h1 className="sr-only">Nodes</h1>
        <Placeholder error={error} rows={12} />
      </div>
    );
  }
  if (!report.watched) {
    return (
      <EmptyState title="Node leases are not in view" icon={Inbox} isPage>
        <p>They live in kube-node-lease. That namespace is not watched, or is not open to you.</p>
      </EmptyState>
    );
  }

  const { tone, text } = judgeNodes(report, { isConnected: connection.state !== 'lost' });
  return (
    <>
      <Headline label="Verdict" tone={tone}>
        <h1 className="font-semibold">{text}</h1>
      </Headline>
      {report.heatMap.rows.length > 0 && <HeatMap {...report.heatMap} />}
      {report.worst.length > 0 && <WorstNodes nodes={report.worst} />}
      <LeakPanel leaks={report.leaks} />
    </>
  );
}
