'use client';

import clsx from 'clsx';
import { useLayoutEffect, type ReactNode } from 'react';
import type { Sharing } from '@/lib/model/sharing';
import type { Mode } from '@/lib/model/vocabulary';
import { LiveProvider } from '../live/live-provider';
import { setClockRunning } from '../live/server-clock';
import { useDisplayParams, useIsEmbedded } from '../url/params';
import { Banners } from './banners';
import { EmbedBar } from './embed-bar';
import { Header } from './header';
import { TabVerdict } from './tab-verdict';

interface Props {
  cluster: string;
  mode: Mode;
  sharing: Sharing;
  children: ReactNode;
}

export function Shell({ cluster, mode, sharing, children }: Props) {
  const [{ theme }] = useDisplayParams();
  const isEmbedded = useIsEmbedded();
  useLayoutEffect(() => setClockRunning(mode !== 'replay'), [mode]);
  return (
    <LiveProvider>
      <TabVerdict cluster={cluster} />
      <div data-theme={theme}>
        {isEmbedded ? (
          <EmbedBar cluster={cluster} mode={mode} />
        ) : (
          <Header cluster={cluster} mode={mode} sharing={sharing} />
        )}
        <main
          id="content"
          className={clsx(
            'p-3',
            isEmbedded ? 'space-y-3 pt-2' : 'mx-auto max-w-360 space-y-4 sm:p-5',
          )}
        >
          <Banners />
          {children}
        </main>
      </div>
    </LiveProvider>
  );
}
