import { z } from 'zod';
import { nextStepSchema } from './finding';
import { STATUSES } from './vocabulary';

const time = z.iso.datetime();

const heartbeatSchema = z.object({
  name: z.string(),
  zone: z.string().nullable(),
  status: z.enum(STATUSES),
  silenceMs: z.number(),
  worstGapMs: z.number().nullable().describe('In the last fifteen minutes.'),
});

const leakSchema = z.object({ name: z.string(), lastRenewedAt: time });

export const nodesReportSchema = z.object({
  now: time,
  watched: z.boolean().describe('Whether kube-node-lease is among the watched namespaces.'),
  heartbeats: z.array(heartbeatSchema).describe('By zone, then name. Leaks are left out.'),
  leaks: z.object({
    count: z.number(),
    basis: z.enum(['nodes', 'owners']).describe('`owners` if Nodes cannot be read.'),
    oldest: z.array(leakSchema).describe('A hundred at most.'),
    perDay: z.number().nullable().describe('Their growth, from when each was last renewed.'),
    growth: z.array(z.object({ at: time, count: z.number() })),
    cleanUp: nextStepSchema.nullable(),
  }),
});

export type Heartbeat = z.infer<typeof heartbeatSchema>;
export type Leak = z.infer<typeof leakSchema>;
export type NodesReport = z.infer<typeof nodesReportSchema>;
