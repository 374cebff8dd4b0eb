'use client';

import type { ReactNode } from 'react';
import { LiveProvider } from '../live/live-provider';
import { useDisplayParams } from '../url/params';
import { Banners } from './banners';
import { Header } from './header';
import { TabVerdict } from './tab-verdict';

interface Props {
  cluster: string;
  isDemo: boolean;
  children: ReactNode;
}

export function Shell({ cluster, isDemo, children }: Props) {
  const [{ theme }] = useDisplayParams();
  return (
    <LiveProvider>
      <TabVerdict cluster={cluster} />
      <div data-theme={theme}>
        <a href="#content" className="sr-only focus:not-sr-only">
          Skip to the content
        </a>
        <Header cluster={cluster} isDemo={isDemo} />
        <main id="content" className="mx-auto max-w-360 space-y-4 p-3 sm:p-5">
          <Banners />
          {children}
        </main>
      </div>
    </LiveProvider>
  );
}
