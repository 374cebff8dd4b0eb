import { z } from 'zod';
import { PREDICTIONS } from './survival';

const timingsSchema = z.object({
  durationMs: z.number(),
  deadlineMs: z.number(),
  retryMs: z.number(),
});

const pastStallSchema = z.object({
  findingId: z.string(),
  start: z.iso.datetime(),
  lengthMs: z.number(),
  prediction: z.enum(PREDICTIONS).describe('With the present timings.'),
});

export const timingAdviceSchema = z.object({
  current: timingsSchema,
  deadlineFrom: z.enum(['config', 'arguments', 'assumed']).describe('No record holds it.'),
  retryFrom: z.enum(['arguments', 'measured', 'assumed']),
  standbys: z.number().nullable(),
  stalls: z.array(pastStallSchema).describe('Those that struck it or the cluster, longest first.'),
  marginMs: z.number().nullable().describe('The deadline less the longest stall.'),
  proposal: timingsSchema.nullable().describe('Null if it needs none, or none would do.'),
});

export type PastStall = z.infer<typeof pastStallSchema>;
export type TimingAdvice = z.infer<typeof timingAdviceSchema>;
