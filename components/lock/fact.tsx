import type { ReactNode } from 'react';

export const NOTHING = '–';

export function Fact({
  name,
  note,
  children,
}: {
  name: string;
  note: string;
  children: ReactNode;
}) {
  return (
    <div className="min-w-0">
      <dt className="text-xs font-medium text-muted">{name}</dt>
      <dd>
        <p className="text-lg font-semibold *:whitespace-normal">{children}</p>
        <p className="text-xs text-muted">{note}</p>
      </dd>
    </div>
  );
}
