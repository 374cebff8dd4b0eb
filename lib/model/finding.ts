import { z } from 'zod';
import { stallSchema } from './stall';
import { BASES, CONFIDENCES, FINDING_KINDS, SEVERITIES } from './vocabulary';

const time = z.iso.datetime();

const evidenceSchema = z.object({ text: z.string(), at: time.nullable(), basis: z.enum(BASES) });

const timingsSchema = z.object({
  leaseDurationSeconds: z.number().nullable(),
  cadenceMs: z.number(),
  cadenceLearned: z.boolean(),
  lateAfterMs: z.number(),
});

export const nextStepSchema = z.object({
  text: z.string(),
  command: z.string().nullable().describe('Read-only, and quoted for a POSIX shell.'),
});

export const findingSchema = z.object({
  id: z.string(),
  kind: z.enum(FINDING_KINDS),
  severity: z.enum(SEVERITIES),
  confidence: z.enum(CONFIDENCES),
  cluster: z.string(),
  locks: z.array(z.object({ namespace: z.string(), name: z.string() })).describe('1,000 at most.'),
  since: time.describe('When the trouble began, which is before there was enough to open.'),
  openedAt: time,
  resolvedAt: time.nullable(),
  resolution: z.string().nullable(),
  parentId: z.string().nullable(),
  summary: z.string(),
  timings: timingsSchema.nullable().describe("The lock's, as they were at the time."),
  stall: stallSchema.optional().describe('Only for a shared-stall.'),
  otherNamespaces: z
    .array(z.string())
    .optional()
    .describe("Those that its words may tell of, apart from its locks'."),
  evidence: z.array(evidenceSchema),
  nextSteps: z.array(nextStepSchema),
  runbookUrl: z.url().optional().describe('From the config file, or an annotation on the lock.'),
});

export type Finding = z.infer<typeof findingSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;
export type NextStep = z.infer<typeof nextStepSchema>;
export type Timings = z.infer<typeof timingsSchema>;
