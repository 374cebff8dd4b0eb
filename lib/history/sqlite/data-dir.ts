// Which file in the data directory is a cluster's. Beside each database is a note of whose it is.

import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { z } from 'zod';
import { recognize, type ClusterIdentity } from '../cluster-identity';

const NOTE_SUFFIX = '.json';

const noteSchema = z.object({
  name: z.string(),
  address: z.string(),
  uid: z.string().nullable(),
  usedAt: z.number(),
});

export type Note = z.infer<typeof noteSchema> & { database: string };

export function dataDirectory(given: string | undefined): string {
  return resolve(given ?? envPaths('leasewatch', { suffix: '' }).data);
}

/** The most recently used first. */
export function readNotes(directory: string): Note[] {
  return readdirSync(directory)
    .filter((file) => file.endsWith(`.db${NOTE_SUFFIX}`))
    .flatMap((file) => {
      const path = join(directory, file);
      try {
        const note = noteSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
        return [{ ...note, database: path.slice(0, -NOTE_SUFFIX.length) }];
      } catch {
        return [];
      }
    })
    .sort((a, b) => b.usedAt - a.usedAt);
}

/** Returns the database's path, and how to claim it once it has opened. */
export function locateDatabase(
  directory: string,
  identity: ClusterIdentity,
): { path: string; claim: () => void } {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const { name, address, uid } = identity;
  const notes = readNotes(directory);
  const known = recognize(identity, notes);

  const pathFor = (...parts: unknown[]) => {
    const hash = createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 12);
    return join(directory, `${name.replace(/[^\w-]+/g, '_').slice(-60)}-${hash}.db`);
  };
  const byAddress = pathFor(name, address);
  const isTaken = notes.some(({ database }) => database === byAddress);
  const path = known?.database ?? (isTaken ? pathFor(name, address, uid) : byAddress);

  function claim(): void {
    const note = { name, address, uid: uid ?? known?.uid ?? null, usedAt: Date.now() };
    writeFileSync(`${path}.tmp`, JSON.stringify(note));
    renameSync(`${path}.tmp`, path + NOTE_SUFFIX);
  }
  return { path, claim };
}
