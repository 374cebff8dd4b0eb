import type { ReactNode } from 'react';
import type { LockHistory } from '@/lib/model/history';
import type { Lock } from '@/lib/model/lock';
import { SECOND_MS } from '@/lib/model/time';
import { MeasureChart, ThresholdLegend, type Threshold } from './measure-chart';
import { BandLegend, TermBand } from './term-band';
import { toTimeline, type Point } from './timeline';

const LEAST_DELAY_AXIS_MS = 100;

function highest(points: Point[], measure: 'gapMs' | 'writeDelayMs'): number {
  return points.reduce((most, point) => Math.max(most, point[measure] ?? 0), 0);
}

function thresholdsOf({ cadenceMs, cadenceLearned, lateAfterMs, leaseDurationSeconds }: Lock) {
  if (cadenceMs === null || lateAfterMs === null) return [];
  const thresholds: Threshold[] = [
    { name: cadenceLearned ? 'cadence' : 'assumed cadence', valueMs: cadenceMs, token: 'muted' },
    { name: 'late', valueMs: lateAfterMs, token: 'warning' },
  ];
  // An API server's identity lasts an hour. That line would flatten all the rest.
  const expiryMs = (leaseDurationSeconds ?? Infinity) * SECOND_MS;
  if (expiryMs > 20 * lateAfterMs) return thresholds;
  return thresholds.concat({ name: 'expiry', valueMs: expiryMs, token: 'critical' });
}

/** A lock's terms, gaps and write delays, one above the other on one time axis. */
export function RenewalCharts({ lock, history }: { lock: Lock; history: LockHistory }) {
  const timeline = toTimeline(history, lock.deletedAt);
  const thresholds = thresholdsOf(lock);
  const highestThresholdMs = Math.max(SECOND_MS, ...thresholds.map(({ valueMs }) => valueMs));
  // One outage must not squash an hour of ordinary gaps into the axis.
  const gapTopMs = Math.min(
    Math.max(highest(timeline.points, 'gapMs'), highestThresholdMs),
    2 * highestThresholdMs,
  );
  const isSilent = lock.confirmed && (lock.status === 'late' || lock.status === 'expired');

  return (
    <div className="space-y-4 p-4">
      {lock.role === 'election' && (
        <Figure title="Leader" legend={<BandLegend />}>
          <div className="pt-2">
            <TermBand timeline={timeline} />
          </div>
        </Figure>
      )}
      <Figure
        title="Gap"
        meaning="The time between two renewals, as we received them."
        legend={<ThresholdLegend thresholds={thresholds} />}
      >
        <MeasureChart
          name="Gap"
          timeline={timeline}
          measure="gapMs"
          height={200}
          topMs={gapTopMs}
          thresholds={thresholds}
          markAboveMs={lock.lateAfterMs ?? Infinity}
          silentSince={
            isSilent && lock.silentSince !== null ? Date.parse(lock.silentSince) : undefined
          }
        />
      </Figure>
      <Figure
        title="Write delay"
        meaning="How much longer than usual a renewal took from the holder's stamp to us. A stall shows here first."
      >
        <MeasureChart
          name="Write delay"
          timeline={timeline}
          measure="writeDelayMs"
          height={140}
          topMs={Math.max(LEAST_DELAY_AXIS_MS, highest(timeline.points, 'writeDelayMs'))}
        />
      </Figure>
    </div>
  );
}

interface FigureProps {
  title: string;
  meaning?: string;
  legend?: ReactNode;
  children: ReactNode;
}

function Figure({ title, meaning, legend, children }: FigureProps) {
  return (
    <figure aria-label={title}>
      <figcaption className="flex flex-wrap items-baseline justify-between gap-x-6 gap-y-1">
        <p>
          <span className="mr-2 font-medium">{title}</span>
          <span className="text-xs text-muted">{meaning}</span>
        </p>
        {legend}
      </figcaption>
      {children}
    </figure>
  );
}
