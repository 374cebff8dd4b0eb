import type { CostReport, CostRow } from '@/lib/model/cost';
import { formatDuration } from '@/lib/model/time';
import { formatShare, plural } from '@/lib/model/words';
import { NOTHING } from '../lock/fact';
import { AppLink } from '../ui/app-link';
import { formatRate } from '../ui/format-number';
import { LockLink } from '../ui/lock-link';
import { Table, type TableColumn } from '../ui/table';
import { namespacePath } from '../url/paths';

function Name({ type, namespace, name, locks }: CostRow) {
  if (type === 'lock') return <LockLink lock={{ namespace, name: name ?? '' }} />;
  return (
    <>
      <AppLink
        to={type === 'nodes' ? '/nodes' : namespacePath(namespace)}
        className="hover:underline"
      >
        {type === 'workload' && <span className="text-muted">{namespace}/</span>}
        <span className="font-medium">
          {type === 'nodes' ? 'Node heartbeats' : (name ?? namespace)}
        </span>
      </AppLink>{' '}
      <span className="text-xs whitespace-nowrap text-muted">{plural(locks, 'lock')}</span>
    </>
  );
}

const rateOrNothing = (perSecond: number) => (perSecond === 0 ? NOTHING : formatRate(perSecond));

export function CostTable({ report: { items, sum } }: { report: CostReport }) {
  const allCalls = sum.writesPerSecond + sum.readsPerSecond;
  const share = ({ writesPerSecond, readsPerSecond }: CostRow) => (
    <div className="flex items-center gap-2">
      <span className="h-2 grow rounded-full bg-raised">
        <span
          className="block h-full rounded-full bg-accent"
          style={{ width: `${(100 * (writesPerSecond + readsPerSecond)) / (allCalls || 1)}%` }}
        />
      </span>
      <span className="w-18 text-right">
        {formatShare(writesPerSecond + readsPerSecond, allCalls)}
      </span>
    </div>
  );
  const columns: TableColumn<CostRow>[] = [
    { title: 'Who', cell: Name },
    {
      title: 'Renews every',
      className: 'hidden w-28 text-right md:table-cell',
      cell: ({ cadenceMs }) => (cadenceMs === null ? NOTHING : formatDuration(cadenceMs)),
    },
    {
      title: 'Writes/s',
      className: 'w-18 text-right sm:w-24',
      cell: (row) => rateOrNothing(row.writesPerSecond),
    },
    {
      title: 'Reads/s, est.',
      className: 'hidden w-28 text-right sm:table-cell',
      cell: (row) =>
        row.standbysUnknown === row.locks ? (
          <span className="text-muted">unknown</span>
        ) : (
          rateOrNothing(row.readsPerSecond)
        ),
    },
    {
      title: 'Saving/s',
      className: 'w-18 text-right sm:w-24',
      cell: (row) => rateOrNothing(row.savingPerSecond),
    },
    { title: 'Share of lock calls', className: 'hidden w-72 pl-6 lg:table-cell', cell: share },
  ];
  return (
    <Table
      columns={columns}
      rows={items}
      keyOf={({ type, namespace, name }) => `${type} ${namespace}/${name}`}
    />
  );
}
