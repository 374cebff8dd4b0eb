import type { Store } from '@/lib/history/open-store';
import { fromJson, type Database, type OutboxTables } from '@/lib/history/schema';
import { ConfigError, describeError } from '@/lib/model/errors';
import { Outbox, Part, type Letter, type Parts } from './outbox';
import type { Receiver } from './receiver';

const PARTS = ['letters', 'threads', 'receipts'] as const;

/** A receiver that is left out of one start may be back for the next, so its rows wait until `cutoff`. */
export async function openOutboxes(
  { db, path }: Store,
  receivers: Receiver[],
  cutoff: number,
): Promise<Outbox[]> {
  let former = db.withTables<OutboxTables>().deleteFrom('outbox').where('saved_at', '<', cutoff);
  for (const { id } of receivers) former = former.where('receiver', '<>', id);
  // A full disk is no reason not to start, and the next write will report it.
  await former.execute().catch(() => undefined);

  try {
    return await Promise.all(receivers.map((receiver) => loadOutbox(db, receiver)));
  } catch (error) {
    throw new ConfigError(
      `The outbox in ${path ?? 'the database'} is damaged (${describeError(error)}). Move the file away, or give another --data-dir.`,
    );
  }
}

export async function loadOutbox(db: Database, receiver: Receiver): Promise<Outbox> {
  const rows = await db
    .withTables<OutboxTables>()
    .selectFrom('outbox')
    .select(['part', 'name', 'body'])
    .where('receiver', '=', receiver.id)
    .execute();
  const read = <Value>(part: keyof Parts) =>
    rows.flatMap((row): [string, Value][] =>
      row.part === part ? [[row.name, fromJson<Value>(row.body)]] : [],
    );
  const letters = read<Letter>('letters').sort(([, a], [, b]) => a.position - b.position);
  return new Outbox(receiver, {
    letters: new Part(new Map(letters)),
    threads: new Part(new Map(read('threads'))),
    receipts: new Part(new Map(read('receipts'))),
  });
}

/** In one transaction, so that nothing is remembered as announced without its letter. */
export async function saveOutbox(
  db: Database,
  { receiver, parts }: Outbox,
  now: number,
): Promise<void> {
  const changes = PARTS.flatMap((part) => {
    const { unsaved, entries } = parts[part];
    const taken = [...unsaved].map((name) => ({ part, name, value: entries.get(name) }));
    unsaved.clear();
    return taken;
  });

  try {
    await db
      .withTables<OutboxTables>()
      .transaction()
      .execute(async (transaction) => {
        for (const { part, name, value } of changes) {
          const key = { receiver: receiver.id, part, name };
          await transaction
            .deleteFrom('outbox')
            .where((where) => where.and(key))
            .execute();
          if (value === undefined) continue;
          const row = { ...key, saved_at: now, body: JSON.stringify(value) };
          await transaction.insertInto('outbox').values(row).execute();
        }
      });
  } catch (error) {
    for (const { part, name } of changes) parts[part].unsaved.add(name);
    throw error;
  }
}

export function isSaved({ parts }: Outbox): boolean {
  return PARTS.every((part) => parts[part].unsaved.size === 0);
}
