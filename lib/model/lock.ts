import { z } from 'zod';
import { workloadNameSchema } from './holder';
import { RECORD_KINDS, ROLES, STATUSES } from './vocabulary';

const time = z.iso.datetime();

const recordSchema = z.object({
  kind: z.enum(RECORD_KINDS),
  format: z.string(),
  holder: z.string().nullable(),
  leaseDurationSeconds: z.number().nullable(),
  acquireTime: time.nullable(),
  renewTime: time.nullable(),
  transitions: z.number().nullable(),
  speaks: z.boolean().describe('Whether this is the record that the lock is judged by.'),
  unreadable: z.string().nullable().describe('Why the record cannot be read, if it cannot.'),
});

export const lockSchema = z.object({
  cluster: z.string(),
  namespace: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  status: z.enum(STATUSES),
  confirmed: z.boolean().describe('False while the status rests on the record alone.'),
  holder: z.string().nullable(),
  lastHolder: z.string().nullable().describe('The holder, or after a release the one before.'),
  workload: workloadNameSchema.nullable().describe('What runs the last holder, if we know.'),
  preferredHolder: z.string().nullable(),
  leaseDurationSeconds: z.number().nullable().describe('After a release, the one from before.'),
  acquireTime: time.nullable(),
  renewTime: time.nullable(),
  transitions: z.number().nullable().describe("The record's own counter."),
  leaderChanges: z.number().describe('Changes of leader that leasewatch counted from terms.'),
  silentSince: time.nullable().describe("The last renewal or release, on leasewatch's clock."),
  cadenceMs: z.number().nullable(),
  cadenceLearned: z.boolean(),
  lateAfterMs: z.number().nullable(),
  leaderlessAfterMs: z.number().nullable(),
  recentGapsMs: z
    .array(z.number().nullable())
    .describe('The worst gap in each half minute of the last fifteen, oldest first.'),
  deletedAt: time.nullable(),
  records: z.array(recordSchema),
  deadlineSeconds: z
    .number()
    .optional()
    .describe('The renew deadline, if the config file gives it.'),
  expected: z.boolean().optional().describe('Whether the config file expects it.'),
  ignoredBy: z.enum(['config', 'annotation']).optional().describe('It then raises no finding.'),
  annotationFaults: z.array(z.string()).optional().describe('Why an annotation has no effect.'),
});

export type Lock = z.infer<typeof lockSchema>;
export type LockRecordView = z.infer<typeof recordSchema>;
