import { AppLink } from '@/components/ui/app-link';
import { EmptyState } from '@/components/ui/empty-state';

export default function NotFound() {
  return (
    <EmptyState title="There is no such page" isPage>
      <AppLink to="/" className="link">
        Go to the overview
      </AppLink>
    </EmptyState>
  );
}
