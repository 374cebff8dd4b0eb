import { z } from 'zod';
import { blindPeriodSchema } from './history';
import { RESOURCES, SOURCE_STATES } from './vocabulary';

export const sourceSchema = z.object({
  cluster: z.string(),
  resource: z.enum(RESOURCES),
  namespace: z.string().nullable().describe('Null for the whole cluster.'),
  state: z.enum(SOURCE_STATES),
  since: z.iso.datetime(),
  message: z.string().nullable().describe('Why it cannot be watched.'),
  lastBlind: blindPeriodSchema.nullable().describe('Has no end while it lasts.'),
  skippedObjects: z.number().describe('Objects too malformed even to be named.'),
});

export type Source = z.infer<typeof sourceSchema>;
