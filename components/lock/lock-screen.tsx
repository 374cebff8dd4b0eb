'use client';

import type { LockHistory } from '@/lib/model/history';
import type { Lock } from '@/lib/model/lock';
import { lockKey } from '@/lib/model/names';
import {
  findHolderPod,
  listElectionEvents,
  describeNode,
  readRecord,
} from '@/lib/model/next-steps';
import { HOUR_MS, MINUTE_MS, toTimestamp } from '@/lib/model/time';
import { RenewalCharts } from '../charts/renewal-charts';
import { FindingList } from '../findings/finding-list';
import { useLive } from '../live/live-provider';
import { serverNow } from '../live/server-clock';
import { useResource } from '../live/use-resource';
import { AppLink } from '../ui/app-link';
import { StatusBadge, Tag } from '../ui/badges';
import { Segmented } from '../ui/choices';
import { NextSteps } from '../ui/next-steps';
import { Panel } from '../ui/panel';
import { Placeholder } from '../ui/placeholder';
import { RANGES, useLockParams, usePathParams } from '../url/params';
import { apiUrl, lockPath, namespacePath } from '../url/paths';
import { LockFacts } from './lock-facts';
import { LockHeadline } from './lock-headline';
import { MissingLock } from './missing-lock';
import { RecordList } from './record-list';
import { TermList } from './term-list';

const RANGE_MS = { '5m': 5 * MINUTE_MS, '15m': 15 * MINUTE_MS, '1h': HOUR_MS };

export function LockScreen() {
  const { namespace = '', name = '' } = usePathParams();
  const { view, isCurrent, connection } = useLive();
  // On the way here from a table, its row is at hand before the new view is.
  const lock = view?.locks.find((each) => lockKey(each) === lockKey({ namespace, name }));

  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h1 className="min-w-0 text-xl font-semibold wrap-anywhere">
          <AppLink to={namespacePath(namespace)} className="font-normal text-muted hover:underline">
            {namespace}
          </AppLink>
          <span className="mx-1 font-normal text-muted">/</span>
          {name}
        </h1>
        {lock && (
          <p role="status" aria-label="Status">
            <StatusBadge lock={lock} />
          </p>
        )}
        {lock && <Tag>{lock.role}</Tag>}
      </div>
      {lock ? (
        <LockDetails key={lockKey(lock)} lock={lock} />
      ) : (
        <div className="card">
          {isCurrent ? (
            <MissingLock namespace={namespace} name={name} />
          ) : (
            <Placeholder error={connection.state === 'lost' ? connection.error : undefined} />
          )}
        </div>
      )}
    </>
  );
}

function LockDetails({ lock }: { lock: Lock }) {
  const { view, cluster } = useLive();
  const [{ range }, setParams] = useLockParams();
  const path = `${lockPath(lock)}/history`;
  const { data: history, error } = useResource<LockHistory>(`${path} ${range}`, {
    version: [lock.silentSince, lock.status].join(),
    locate: () => apiUrl(path, { from: toTimestamp(serverNow() - RANGE_MS[range]) }),
  });
  const findings = (view?.findings ?? []).filter(({ locks }) =>
    locks.some((each) => lockKey(each) === lockKey(lock)),
  );
  const ranges = (
    <Segmented
      label="Time range"
      values={RANGES}
      value={range}
      onChange={(chosen) => void setParams({ range: chosen })}
    />
  );

  return (
    <>
      <LockHeadline lock={lock} findings={findings} />
      {findings.length > 0 && (
        <section aria-label="Open findings" className="overflow-hidden card">
          <FindingList findings={findings} />
        </section>
      )}
      <LockFacts lock={lock} />
      {lock.cadenceMs !== null && (
        <Panel title="Renewal latency" aside={ranges}>
          {history ? (
            <RenewalCharts lock={lock} history={history} />
          ) : (
            <Placeholder error={error} rows={12} />
          )}
        </Panel>
      )}
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <div className="min-w-0 space-y-4">
          {lock.role === 'election' && history && (
            <Panel title="Terms">
              <TermList terms={history.terms} />
            </Panel>
          )}
          <Panel title="Records">
            <RecordList records={lock.records} />
          </Panel>
        </div>
        <Panel title="What to run">
          <NextSteps steps={stepsFor(lock, cluster?.context ?? null)} />
        </Panel>
      </div>
    </>
  );
}

function stepsFor(lock: Lock, context: string | null) {
  const read = readRecord(
    context,
    lock,
    lock.records.find(({ speaks }) => speaks)?.kind ?? 'Lease',
  );
  if (lock.role === 'node') return [describeNode(context, lock.name), read];
  const pod = lock.lastHolder === null ? [] : [findHolderPod(context, lock, lock.lastHolder)];
  return [...pod, ...(lock.role === 'election' ? [listElectionEvents(context, lock)] : []), read];
}
