import { z } from 'zod';
import { nextStepSchema } from './finding';
import { STATUSES } from './vocabulary';

const time = z.iso.datetime();

const heartbeatSchema = z.object({
  name: z.string(),
  zone: z.string().nullable(),
  status: z.enum(STATUSES),
  silentSince: time,
  worstGapMs: z.number().describe('In the last fifteen minutes, the present silence included.'),
});

const cellSchema = z.object({
  worstGapMs: z.number(),
  late: z.number().describe('How many Nodes were late, or worse.'),
  lost: z.number().describe('How many were silent for longer than their lease.'),
});

const heatRowSchema = z.object({
  zone: z.string().nullable(),
  firstNode: z.string(),
  nodes: z.number(),
  cells: z.array(cellSchema.nullable()).describe('Oldest first. Null where we saw no renewal.'),
});

const leakSchema = z.object({ name: z.string(), lastRenewedAt: time });

export const nodesReportSchema = z.object({
  watched: z.boolean().describe('Whether kube-node-lease is among the watched namespaces.'),
  counts: z.record(z.enum(STATUSES), z.number()).describe('Leases with no Node are left out.'),
  heatMap: z.object({
    from: time,
    cellMs: z.number(),
    rows: z.array(heatRowSchema).describe('A Node each, or on a large cluster, part of a zone.'),
  }),
  worst: z.array(heartbeatSchema),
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
export type HeatCell = z.infer<typeof cellSchema>;
export type HeatRow = z.infer<typeof heatRowSchema>;
export type Leak = z.infer<typeof leakSchema>;
export type NodesReport = z.infer<typeof nodesReportSchema>;
