import type { LockName } from '@/lib/model/names';
import { useLive } from '../live/live-provider';
import { SourceTrouble } from '../overview/source-trouble';
import { isBlind, leaseSourcesFor } from '../overview/verdict';
import { AppLink } from '../ui/app-link';
import { EmptyState } from '../ui/empty-state';

export function MissingLock({ namespace, name }: LockName) {
  const { cluster } = useLive();
  if (!cluster) return null;

  const [source] = leaseSourcesFor(cluster, namespace);
  if (!source || isBlind(source))
    return <SourceTrouble source={source} context={cluster.context} />;
  return (
    <EmptyState title="We have not seen this lock">
      <p>
        Its controller may not have started, may not be allowed to create it, or may keep it in
        another namespace. It appears here as soon as it exists.
      </p>
      <AppLink to="/" query={{ q: name, role: 'all' }} className="link">
        Search every namespace for it
      </AppLink>
    </EmptyState>
  );
}
