import type { LockName } from '@/lib/model/names';
import { lockPath } from '../url/paths';
import { AppLink } from './app-link';

export function LockLink({ lock }: { lock: LockName }) {
  return (
    <AppLink to={lockPath(lock)} className="hover:underline">
      <span className="text-muted">{lock.namespace}/</span>
      <span className="font-medium">{lock.name}</span>
    </AppLink>
  );
}
