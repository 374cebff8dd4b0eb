import { z } from 'zod';
import { BLIND_REASONS, ENDINGS } from './vocabulary';

const time = z.iso.datetime();

const termSchema = z.object({
  cluster: z.string(),
  namespace: z.string(),
  name: z.string(),
  holder: z.string(),
  start: time,
  startObserved: z.boolean().describe("False when the start is the record's own claim."),
  end: time.nullable().describe('The release, or the last renewal.'),
  ending: z.enum(ENDINGS).nullable(),
});

const renewalSchema = z.object({
  at: time,
  gapMs: z.number().nullable(),
  writeDelayMs: z.number().nullable(),
});

export const blindPeriodSchema = z.object({
  start: time,
  end: time.nullable(),
  reason: z.enum(BLIND_REASONS),
  message: z.string(),
});

export const historySchema = z.object({
  from: time,
  to: time,
  watchedSince: time.describe('Nothing is known of the time before this.'),
  terms: z.array(termSchema),
  renewals: z.array(renewalSchema),
  blind: z.array(blindPeriodSchema),
});

export type Term = z.infer<typeof termSchema>;
export type Renewal = z.infer<typeof renewalSchema>;
export type BlindPeriod = z.infer<typeof blindPeriodSchema>;
export type LockHistory = z.infer<typeof historySchema>;
