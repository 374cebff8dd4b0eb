import clsx from 'clsx';
import type { ReactNode } from 'react';
import { ICON, TEXT, type Tone } from '../ui/tone';

interface Props {
  tone: Tone;
  state: string;
  name: ReactNode;
  children: ReactNode;
}

export function StatusRow({ tone, state, name, children }: Props) {
  const Icon = ICON[tone];
  return (
    <li className="grid grid-cols-[8rem_1fr] gap-x-4 gap-y-1 px-4 py-2.5 md:grid-cols-[8rem_16rem_1fr]">
      <span className={clsx('flex h-5 items-center gap-1.5 font-medium', TEXT[tone])}>
        <Icon aria-hidden className="size-3.5 shrink-0" strokeWidth={2.25} />
        {state}
      </span>
      <span className="min-w-0 font-medium wrap-anywhere">{name}</span>
      <div className="col-span-2 min-w-0 space-y-1 wrap-anywhere text-muted md:col-span-1">
        {children}
      </div>
    </li>
  );
}
