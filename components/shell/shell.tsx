'use client';

import { useLayoutEffect, type ReactNode } from 'react';
import type { Mode } from '@/lib/model/vocabulary';
import { LiveProvider } from '../live/live-provider';
import { setClockRunning } from '../live/server-clock';
import { useDisplayParams } from '../url/params';
import { Banners } from './banners';
import { Header } from './header';
import { TabVerdict } from './tab-verdict';

interface Props {
  cluster: string;
  mode: Mode;
  children: ReactNode;
}

export function Shell({ cluster, mode, children }: Props) {
  const [{ theme }] = useDisplayParams();
  useLayoutEffect(() => setClockRunning(mode !== 'replay'), [mode]);
  return (
    <LiveProvider>
      <TabVerdict cluster={cluster} />
      <div data-theme={theme}>
        <a href="#content" className="sr-only focus:not-sr-only">
          Skip to the content
        </a>
        <Header cluster={cluster} mode={mode} />
        <main id="content" className="mx-auto max-w-360 space-y-4 p-3 sm:p-5">
          <Banners />
          {children}
        </main>
      </div>
    </LiveProvider>
  );
}
