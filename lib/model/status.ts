import { z } from 'zod';
import { sourceSchema } from './source';
import { storageSchema } from './view';
import { RECEIVER_TYPES } from './vocabulary';

const time = z.iso.datetime();

const receiverStatusSchema = z.object({
  name: z.string(),
  type: z.enum(RECEIVER_TYPES),
  lastDelivery: z
    .object({
      at: time,
      findingId: z.string(),
      summary: z.string(),
      status: z.enum(['firing', 'resolved']),
    })
    .nullable(),
  failure: z
    .object({ since: time, message: z.string(), retryAt: time })
    .nullable()
    .describe('Set while its latest attempt has failed.'),
  pending: z.number().describe('Messages that wait in its outbox.'),
  pendingSince: time.nullable(),
});

/** A stand-in has lost touch with the recorder, and so sends critical alerts itself. */
const REPLICA_ROLES = ['recorder', 'standby', 'stand-in'] as const;

/** How leasewatch itself is doing. */
export const statusSchema = z.object({
  version: z.string(),
  mode: z.enum(['live', 'demo', 'replay']),
  startedAt: time,
  sources: z.array(sourceSchema),
  storage: storageSchema,
  role: z.enum(REPLICA_ROLES).nullable().describe('Among replicas. Null without PostgreSQL.'),
  receivers: z.array(receiverStatusSchema),
});

export type ReceiverStatus = z.infer<typeof receiverStatusSchema>;
export type ReplicaRole = (typeof REPLICA_ROLES)[number];
export type OwnStatus = z.infer<typeof statusSchema>;
