import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import split from 'split2';
import { z } from 'zod';
import type { WatchEventType } from '@/lib/engine/messages';
import type { SourceName } from '@/lib/model/names';
import { SECOND_MS } from '@/lib/model/time';
import { describeError } from '@/lib/model/errors';
import { ApiError, refusal } from './api-error';
import type { Client } from './client';
import { parseJson } from './json';
import { acceptFor, collectionPath } from './resources';

/** etcd stores no object over 1.5 MiB. */
const MAX_LINE_LENGTH = 4 * 2 ** 20;
/** After an event is lost, the rest are still worth having while a list is put off this long. */
const AFTER_LOSS_MS = 3 * SECOND_MS;
const CONNECT_TIMEOUT_MS = 10 * SECOND_MS;

const eventSchema = z.object({
  type: z.enum(['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK', 'ERROR']),
  object: z.unknown(),
});
const versionSchema = z.object({ metadata: z.object({ resourceVersion: z.string().min(1) }) });

export interface WatchOptions {
  source: SourceName;
  resourceVersion: string;
  /** When the server should end the watch. */
  timeoutSeconds: number;
  /** When a connection that has sent nothing, not even its end, is taken for dead. */
  silenceDeadlineMs: number;
  signal: AbortSignal;
  onOpen: () => void;
  onEvent: (type: WatchEventType, object: unknown) => void;
  onVersion: (resourceVersion: string) => void;
  /** An event was lost, so only a list can bring us up to date. */
  onLoss: () => void;
}

/** One watch connection. Resolves when the server ends it in good order. */
export async function watch(client: Client, options: WatchOptions): Promise<void> {
  const { source, resourceVersion, timeoutSeconds, silenceDeadlineMs, signal } = options;
  const response = await client.stream({
    path: collectionPath(source),
    query: {
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion,
      timeoutSeconds: String(timeoutSeconds),
    },
    accept: acceptFor(source.resource, 'object'),
    timeoutMs: CONNECT_TIMEOUT_MS,
    signal,
  });
  options.onOpen();

  const deadline = setTimeout(() => {
    response.destroy(new Error(`nothing came for ${silenceDeadlineMs / SECOND_MS} s`));
  }, silenceDeadlineMs);
  let cutOff: NodeJS.Timeout | undefined;
  const onLoss = () => {
    options.onLoss();
    cutOff ??= setTimeout(() => {
      response.destroy(new Error('an event could not be read'));
    }, AFTER_LOSS_MS);
  };
  const handlers = { ...options, onLoss };
  const lines = split({ maxLength: MAX_LINE_LENGTH });
  const events = new Writable({
    objectMode: true,
    write(line: string, _encoding, done) {
      deadline.refresh();
      done(line.trim() === '' ? null : handleLine(line, handlers));
    },
  });

  try {
    await pipeline(response, lines, events);
  } catch (error) {
    if (error instanceof ApiError) throw error;
    // To resume from the same version would fetch the same oversized line again.
    const tooLong = describeError(error) === 'maximum buffer reached';
    if (tooLong) options.onLoss();
    const cause = tooLong ? 'an event is larger than 4 MiB' : describeError(error);
    throw new ApiError('interrupted', `The watch broke off: ${cause}.`);
  } finally {
    clearTimeout(deadline);
    clearTimeout(cutOff);
  }
}

function handleLine(line: string, options: WatchOptions): ApiError | null {
  const event = eventSchema.safeParse(parseJson(line)).data;
  if (!event) {
    options.onLoss();
    return null;
  }
  if (event.type === 'ERROR') return refusal(event.object);
  if (event.type !== 'BOOKMARK') options.onEvent(event.type, event.object);

  const version = versionSchema.safeParse(event.object).data?.metadata.resourceVersion;
  if (version !== undefined) options.onVersion(version);
  return null;
}
