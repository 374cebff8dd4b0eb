import { useEffect } from 'react';
import type { Span } from '@/lib/model/spans';

let shown: Span | undefined;

/** The stretch of time that the screen's charts show at this moment, if it has any. */
export function shownSpan(): Span | undefined {
  return shown;
}

export function useShowsSpan(span: Span | undefined): void {
  useEffect(() => {
    shown = span;
    return () => {
      shown = undefined;
    };
  }, [span]);
}
