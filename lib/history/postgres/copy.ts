import { sql, type Kysely } from 'kysely';
import { MIGRATIONS_TABLE } from '../migrate';
import type { Database } from '../schema';

type Row = Record<string, unknown>;

/** Well under PostgreSQL's 65,535 parameters to a statement. */
const ROWS_PER_PAGE = 1000;

/** Copies every row of a SQLite history, or none. Returns how many there were. */
export async function copyHistory(from: Database, to: Database): Promise<number> {
  const source = from.withTables<Record<string, Row>>();
  const tables = (await from.introspection.getTables())
    .map(({ name }) => name)
    .filter((name) => !name.startsWith(MIGRATIONS_TABLE));

  return to
    .withTables<Record<string, Row>>()
    .transaction()
    .execute(async (target) => {
      let count = 0;
      for (const table of tables) {
        for await (const rows of pagesOf(source, table)) {
          await target.insertInto(table).values(rows).execute();
          count += rows.length;
        }
      }
      return count;
    });
}

async function* pagesOf<Tables>(db: Kysely<Tables>, table: string): AsyncGenerator<Row[]> {
  const columns = await sql<{ name: string }>`
    select name from pragma_table_info(${table}) where pk > 0 order by pk`.execute(db);
  const names = columns.rows.map(({ name }) => name);
  const key = sql.join(names.map((name) => sql.id(name)));

  for (let after = sql`true`; ;) {
    const { rows } = await sql<Row>`
      select * from ${sql.id(table)} where ${after} order by ${key} limit ${ROWS_PER_PAGE}`.execute(
      db,
    );
    const last = rows.at(-1);
    if (!last) return;
    yield rows.map(withBuffers);
    after = sql`(${key}) > (${sql.join(names.map((name) => last[name]))})`;
  }
}

function withBuffers(row: Row): Row {
  const cells = Object.entries(row).map(([name, value]): [string, unknown] => [
    name,
    value instanceof ArrayBuffer ? Buffer.from(value) : value,
  ]);
  return Object.fromEntries(cells);
}
