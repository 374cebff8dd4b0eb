import clsx from 'clsx';
import { Activity, FlaskConical } from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useLive } from '../live/live-provider';
import { AppLink } from '../ui/app-link';
import { ConnectionBadge } from './connection-badge';
import { DisplayControls } from './display-controls';
import { NotificationsToggle } from './notifications-toggle';

export function Header({ cluster, isDemo }: { cluster: string; isDemo: boolean }) {
  const onFindings = usePathname().startsWith('/findings');
  return (
    <header className="border-b bg-surface">
      {isDemo && <DemoLabel />}
      <div className="mx-auto flex max-w-360 flex-wrap items-center gap-x-5 px-3 sm:px-5">
        <div className="flex h-12 min-w-0 flex-1 items-center gap-2.5 md:max-w-96 md:flex-initial">
          <AppLink
            to="/"
            className="flex items-center gap-1.5 text-base font-semibold tracking-tight"
          >
            <Activity aria-hidden className="size-4.5" />
            leasewatch
          </AppLink>
          <span title={cluster} className="truncate border-l pl-2.5 text-muted">
            {cluster}
          </span>
        </div>
        <div className="md:order-1 md:ml-auto">
          <ConnectionBadge />
        </div>
        <div className="flex w-full items-center justify-between md:contents">
          <nav aria-label="Screens" className="flex gap-4">
            <Tab to="/" isCurrent={!onFindings}>
              Overview
            </Tab>
            <Tab to="/findings" isCurrent={onFindings}>
              Findings <OpenCount />
            </Tab>
          </nav>
          <div className="flex items-center gap-1.5 md:order-2">
            <DisplayControls />
            <NotificationsToggle />
          </div>
        </div>
      </div>
    </header>
  );
}

function DemoLabel() {
  return (
    <p className="border-b bg-raised px-3 py-1.5 text-center text-xs text-muted">
      <FlaskConical aria-hidden className="mr-1.5 inline size-3.5 align-text-bottom" />
      <strong className="text-ink">Demo.</strong> This cluster is simulated. To watch yours, start
      with <code className="whitespace-nowrap">--kubeconfig FILE</code>.
    </p>
  );
}

function Tab({ to, isCurrent, children }: { to: string; isCurrent: boolean; children: ReactNode }) {
  return (
    <AppLink
      to={to}
      aria-current={isCurrent ? 'page' : undefined}
      className={clsx(
        '-mb-px flex h-11 items-center gap-1.5 border-b-2 font-medium md:h-12',
        isCurrent ? 'border-ink' : 'border-transparent text-muted hover:text-ink',
      )}
    >
      {children}
    </AppLink>
  );
}

function OpenCount() {
  const { critical = 0, warning = 0 } = useLive().cluster?.openFindings ?? {};
  if (critical + warning === 0) return null;
  const tone = critical > 0 ? 'bg-critical-wash text-critical' : 'bg-warning-wash text-warning';
  return (
    <span className={clsx('rounded-full px-1.5 text-xs leading-5 font-semibold', tone)}>
      {critical + warning}
      <span className="sr-only"> open</span>
    </span>
  );
}
