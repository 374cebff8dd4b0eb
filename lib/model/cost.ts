import { z } from 'zod';

const loadSchema = z.object({
  locks: z.number(),
  writesPerSecond: z.number().describe('Measured.'),
  readsPerSecond: z.number().describe('Estimated from the standbys that we know of.'),
  savingPerSecond: z.number().describe('Writes and reads, if its elections were retuned.'),
  unmeasured: z.number().describe('Running locks that we have not yet seen written twice.'),
  standbysUnknown: z.number().describe('Elections whose reads are left out.'),
});

const rowSchema = loadSchema.extend({
  type: z.enum(['lock', 'workload', 'namespace', 'nodes']),
  namespace: z.string(),
  name: z.string().nullable(),
  cadenceMs: z.number().nullable().describe('Of its busiest lock.'),
});

/** One API server's count of its requests since it started. */
export const requestShareSchema = z.discriminatedUnion('state', [
  z.object({ state: z.literal('read'), leases: z.number(), all: z.number() }),
  z.object({ state: z.enum(['forbidden', 'unavailable']) }),
]);

export const costReportSchema = z.object({
  sum: loadSchema,
  items: z.array(rowSchema).describe('The costliest first.'),
  total: z.number(),
});

export type Load = z.infer<typeof loadSchema>;
export type CostRow = z.infer<typeof rowSchema>;
export type RequestShare = z.infer<typeof requestShareSchema>;
export type CostReport = z.infer<typeof costReportSchema>;
