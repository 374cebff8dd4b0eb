import clsx from 'clsx';
import type { Band, Timeline } from '@/lib/model/history';
import { lockKey } from '@/lib/model/names';
import type { Span } from '@/lib/model/spans';
import { placeOn, timeTicks } from '../charts/scales';
import { stretchesOn } from '../charts/stretches';
import { TermBand } from '../charts/term-band';
import { ZoomArea } from '../charts/zoom-area';
import { AppLink } from '../ui/app-link';
import { useDisplayParams } from '../url/params';
import { lockPath } from '../url/paths';
import type { Range } from '../url/range';

interface Props {
  timeline: Timeline;
  axis: Span;
  range: Range;
  onZoom: (span: Span) => void;
}

function describe({ terms, troubles }: Band): string {
  return `Terms: ${terms.length}. Findings: ${troubles.length}.`;
}

/** One band for each election, all on one axis. A name leads to that lock over the same range. */
export function BandRows({ timeline, axis, range, onZoom }: Props) {
  const query =
    'preset' in range ? { range: range.preset } : { from: timeline.from, to: timeline.to };
  return (
    <div className="px-4 pb-4">
      <ZoomArea axis={axis} plotClassName="right-0 left-0 md:left-80" onZoom={onZoom}>
        <TimeAxis axis={axis} />
        <ul className="space-y-1.5 md:space-y-0.5">
          {timeline.items.map((band) => (
            <li
              key={lockKey(band)}
              className="grid grid-cols-1 items-center md:grid-cols-[20rem_1fr]"
            >
              <AppLink
                to={lockPath(band)}
                query={query}
                title={lockKey(band)}
                className="truncate pr-3 text-xs leading-6 hover:underline"
              >
                <span className="text-muted">{band.namespace}/</span>
                <span className="font-medium">{band.name}</span>
              </AppLink>
              <TermBand
                axis={axis}
                stretches={stretchesOn(axis, band, band.troubles)}
                label={describe(band)}
                className="h-6"
              />
            </li>
          ))}
        </ul>
      </ZoomArea>
    </div>
  );
}

function TimeAxis({ axis }: { axis: Span }) {
  const [{ tz }] = useDisplayParams();
  return (
    <div aria-hidden className="sticky top-0 z-10 mb-1 bg-surface md:pl-80">
      <div className="relative h-8 overflow-hidden text-xs text-muted">
        {[...timeTicks(axis, tz)].map(([at, label], index) => (
          <span
            key={at}
            style={{ left: placeOn(axis, { start: at, end: at }).left }}
            className={clsx(
              '@container absolute right-0 bottom-0 h-5 border-l border-mark pl-1',
              index % 2 === 1 && 'max-sm:hidden',
            )}
          >
            <span className="hidden @min-[3.25rem]:inline">{label}</span>
          </span>
        ))}
      </div>
    </div>
  );
}
