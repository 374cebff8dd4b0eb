import { z } from 'zod';
import { FINDING_KINDS, RECEIVER_TYPES, SEVERITIES } from '@/lib/model/vocabulary';
import { DEFAULT_INTEREST } from '@/lib/notify/receiver';
import { checkFlags, flagHelp, recordFlags, serveFlags } from './flags';
import { fileKey } from './keys';
import { lockConfigSchema } from './locks-schema';
import { section } from './section';
import * as value from './values';

const listError = 'must be a list, with a - before each entry';

/** One file suits every command. Each takes the keys that it has flags for. */
export const FILE_FLAGS = Object.entries({
  ...recordFlags.shape,
  ...checkFlags.shape,
  ...serveFlags.shape,
})
  .filter(([key]) => key !== 'config')
  .map(([key, field]): { key: string; field: z.ZodType } => ({ key, field }));

const receiver = section({
  name: value.text
    .regex(/^[a-zA-Z0-9][\w.-]{0,62}$/, 'must be a short name of letters, digits and . _ -')
    .describe('What logs, pages and metrics call it.'),
  type: value.oneOf(RECEIVER_TYPES),
  url: value.several.describe(
    'One URL, or one for each peer. ${NAME} is replaced by that variable.',
  ),
  headers: z
    .record(z.string(), z.string(), 'must hold names and their values')
    .default({})
    .describe('Sent with each request. ${NAME} is replaced by that variable.'),
  severity: value
    .oneOf(SEVERITIES)
    .default(DEFAULT_INTEREST.severity)
    .describe('This or worse; default: critical.'),
  kinds: value
    .listOf(value.oneOf(FINDING_KINDS))
    .optional()
    .describe('Only these kinds of finding.'),
  clusters: value.clusterPatterns
    .optional()
    .describe('Only these clusters. * stands for any text.'),
  namespaces: value
    .listOf(value.namePattern)
    .optional()
    .describe('Only findings with a lock in one of these. * stands for any text.'),
  children: value.switchOn
    .default(DEFAULT_INTEREST.children)
    .describe('Also findings that another explains; default: false.'),
});

export const fileSchema = section({
  ...Object.fromEntries(
    FILE_FLAGS.map(({ key, field }) => [
      key,
      field.optional().describe(flagHelp.get(field)?.help ?? ''),
    ]),
  ),
  locks: z
    .array(lockConfigSchema, listError)
    .default([])
    .describe('What is known of some locks. Key by key, the last entry that selects a lock wins.'),
  receivers: z.array(receiver, listError).default([]).describe('Whom to notify, and of what.'),
});

/** For editors. It knows only the spelling of the flags, though the reader takes others too. */
export function toJsonSchema() {
  const schema = z.toJSONSchema(fileSchema, {
    io: 'input',
    target: 'draft-7',
    override({ jsonSchema }) {
      const { properties } = jsonSchema;
      if (!properties) return;
      jsonSchema.properties = Object.fromEntries(
        Object.entries(properties).map(([key, each]) => [fileKey(key), each]),
      );
    },
  });
  return { title: 'leasewatch configuration', ...schema };
}
