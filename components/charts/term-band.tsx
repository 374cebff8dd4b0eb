import clsx from 'clsx';
import { shortHolder } from '@/lib/model/names';
import { PLOT_INSET, type Span } from './scales';
import type { Timeline } from './timeline';

/** Who led, on the same axis as the charts. The table of terms says the same in words. */
export function TermBand({ timeline: { axis, stretches, unseen } }: { timeline: Timeline }) {
  const percent = (ms: number) => `${(100 * ms) / (axis.end - axis.start)}%`;
  const place = ({ start, end }: Span) => ({
    left: percent(start - axis.start),
    width: percent(end - start),
  });
  return (
    <div
      role="img"
      aria-label="Terms over time"
      style={{ marginLeft: PLOT_INSET.left, marginRight: PLOT_INSET.right }}
      className="relative h-7 overflow-hidden rounded border text-xs leading-6.5"
    >
      {stretches.map((stretch, index) => {
        const isTerm = stretch.type === 'term';
        const label = isTerm ? shortHolder(stretch.term.holder) : 'no leader';
        return (
          <div
            key={index}
            title={label}
            style={place(stretch)}
            className={clsx(
              '@container absolute inset-y-0 min-w-0.5',
              isTerm ? 'bg-accent/15' : 'z-10 bg-critical text-surface',
              isTerm && index > 0 && 'border-l border-accent',
            )}
          >
            <span className="hidden truncate px-2 @min-[4.5rem]:block">{label}</span>
          </div>
        );
      })}
      {unseen.map((span) => (
        <div
          key={span.start}
          title={`Not seen. ${span.why}`}
          style={place(span)}
          className="absolute inset-y-0 z-20 bg-surface hatched"
        />
      ))}
    </div>
  );
}

export function BandLegend() {
  const entries = [
    ['bg-accent/15', 'a term'],
    ['bg-critical', 'no leader'],
    ['hatched', 'not seen'],
  ];
  return (
    <ul className="flex gap-4 text-xs text-muted">
      {entries.map(([swatch, meaning]) => (
        <li key={meaning} className="flex items-center gap-1.5">
          <span className={clsx('size-3 rounded-xs border', swatch)} />
          {meaning}
        </li>
      ))}
    </ul>
  );
}
