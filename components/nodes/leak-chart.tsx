import { CartesianGrid, Line, LineChart, XAxis, YAxis } from 'recharts';
import type { NodesReport } from '@/lib/model/nodes';
import { MINUTE_MS } from '@/lib/model/time';
import { timeTicks } from '../charts/scales';
import { color, TICK } from '../charts/theme';
import { useNow } from '../live/server-clock';
import { useDisplayParams } from '../url/params';

export function LeakChart({ growth }: { growth: NodesReport['leaks']['growth'] }) {
  const [{ tz }] = useDisplayParams();
  const now = useNow(MINUTE_MS);
  const steps = growth.map(({ at, count }) => ({ at: Date.parse(at), count }));
  const last = steps.at(-1);
  const axis = { start: steps[0]?.at ?? now, end: Math.max(now, last?.at ?? now) };
  const ticks = timeTicks(axis, tz);
  return (
    <LineChart
      responsive
      title="Leaked leases over time, by when each was last renewed"
      data={[...steps, { ...last, at: axis.end }]}
      style={{ width: '100%', height: 160 }}
      margin={{ top: 12, right: 16, bottom: 0, left: 0 }}
    >
      <CartesianGrid vertical={false} stroke={color('line')} />
      <XAxis
        dataKey="at"
        type="number"
        domain={[axis.start, axis.end]}
        ticks={[...ticks.keys()]}
        tickFormatter={(at: number) => ticks.get(at) ?? ''}
        tick={TICK}
        minTickGap={16}
        height={24}
        stroke={color('mark')}
      />
      <YAxis allowDecimals={false} tick={TICK} width={36} axisLine={false} tickLine={false} />
      <Line
        type="stepAfter"
        dataKey="count"
        stroke={color('accent')}
        strokeWidth={1.5}
        dot={false}
        isAnimationActive={false}
      />
    </LineChart>
  );
}
