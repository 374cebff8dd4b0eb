import { z } from 'zod';
import type { SourceName } from '@/lib/model/names';
import { SECOND_MS } from '@/lib/model/time';
import { ApiError } from './api-error';
import type { Client } from './client';
import { acceptFor, collectionPath } from './resources';

const PAGE_SIZE = 500;
const PAGE_TIMEOUT_MS = 20 * SECOND_MS;

export const pageSchema = z.object({
  metadata: z.object({ resourceVersion: z.string(), continue: z.string().nullish() }),
  items: z.array(z.unknown()).nullish(),
});

export interface Listing {
  objects: unknown[];
  resourceVersion: string;
  serverTime: number | null;
}

/** Every page of a source. Objects that `keep` refuses are dropped as each page arrives. */
export async function list(
  client: Client,
  source: SourceName,
  keep: (object: unknown) => boolean,
  signal: AbortSignal,
): Promise<Listing> {
  const objects: unknown[] = [];
  const tokens = new Set<string>();
  let token = '';
  for (;;) {
    const { body, serverTime } = await client.json({
      path: collectionPath(source),
      query: { limit: String(PAGE_SIZE), ...(token && { continue: token }) },
      accept: acceptFor(source.resource, 'list'),
      timeoutMs: PAGE_TIMEOUT_MS,
      signal,
    });
    const page = pageSchema.safeParse(body).data;
    if (!page) throw new ApiError('unreachable', 'The answer is not a Kubernetes list.');
    for (const object of page.items ?? []) if (keep(object)) objects.push(object);

    token = page.metadata.continue ?? '';
    if (!token) return { objects, resourceVersion: page.metadata.resourceVersion, serverTime };
    if (tokens.has(token))
      throw new ApiError('unreachable', 'The pages of the list go in a circle.');
    tokens.add(token);
  }
}
