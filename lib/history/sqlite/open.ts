import { ConfigError } from '@/lib/model/errors';
import { migrate, MIGRATIONS, MIGRATIONS_TABLE } from '../migrate';
import type { Database } from '../schema';
import { column, connect, sqliteCode, wrap, type Connection } from './adapter';

const VERSION = Object.keys(MIGRATIONS).length;
/** Checking reads every page, and we are blind meanwhile. This many take about half a second. */
const MOST_PAGES_TO_CHECK = 16_384;
/** For the whole process, so that a fleet's databases do not each fill a cache of their own. */
const SHARED_CACHE_BYTES = 16 * 2 ** 20;
const MOVE_IT = 'Move it away, or give another --data-dir.';

export async function openInMemory(): Promise<Database> {
  const db = wrap(connect(':memory:'), () => undefined);
  await migrate(db);
  return db;
}

/**
 * Opens a history file for this process alone, creating or upgrading it. One that must not be used
 * is a `ConfigError`, and has not been written to. Any other error is the disk's.
 */
export async function openFile(path: string): Promise<Database> {
  const connection = connect(path);
  const refusal = inspect(connection);
  if (refusal !== null) throw new ConfigError(`The history database ${path} ${refusal}`);

  // A commit to the log survives the process at once, and a power cut after the next checkpoint.
  connection.exec('pragma journal_mode = wal; pragma synchronous = normal');
  connection.exec(`pragma soft_heap_limit = ${SHARED_CACHE_BYTES}`);
  const db = wrap(connection, () => release(connection));
  // Kysely puts no transaction around SQLite's migrations, and half of one would be damage.
  connection.exec('begin');
  await migrate(db);
  connection.exec(`pragma user_version = ${VERSION}; commit`);
  return db;
}

function inspect(connection: Connection): string | null {
  try {
    // The lock is the system's, so it ends with the process, however that ends.
    connection.exec('pragma locking_mode = exclusive; begin exclusive; rollback');
    const [pages] = column(connection, 'pragma page_count');
    const part = Number(pages) > MOST_PAGES_TO_CHECK ? 'sqlite_schema' : 1;
    const [verdict] = column(connection, `pragma quick_check(${part})`);
    if (verdict !== 'ok') return `is damaged, and was left as it is. ${MOVE_IT}`;

    const tables = column(connection, "select name from sqlite_schema where type = 'table'");
    if (tables.length === 0) return null;
    if (!tables.includes(MIGRATIONS_TABLE)) return `is not leasewatch's. ${MOVE_IT}`;

    const applied = column(connection, `select name from ${MIGRATIONS_TABLE}`);
    const [version] = column(connection, 'pragma user_version');
    const isNewer =
      Number(version) > VERSION || applied.some((name) => !(String(name) in MIGRATIONS));
    return isNewer
      ? 'was written by a newer leasewatch. Upgrade, or give another --data-dir.'
      : null;
  } catch (error) {
    const code = sqliteCode(error);
    if (code.startsWith('SQLITE_BUSY')) {
      return 'is in use by another process. Stop that one, or give another --data-dir.';
    }
    if (!/^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(code)) throw error;
    return `is damaged, and was left as it is. ${MOVE_IT}`;
  }
}

/** Leaves one file with no log beside it. libsql itself lets go only at garbage collection. */
function release(connection: Connection): void {
  connection.exec('pragma journal_mode = delete; pragma locking_mode = normal');
  column(connection, 'pragma user_version');
}
