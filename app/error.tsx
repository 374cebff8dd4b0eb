'use client';

import { EmptyState } from '@/components/ui/empty-state';

export default function PageError({ error }: { error: Error }) {
  return (
    <EmptyState title="This page failed to draw" isPage>
      <p>{error.message}</p>
      <button type="button" className="control text-ink" onClick={() => location.reload()}>
        Reload
      </button>
    </EmptyState>
  );
}
