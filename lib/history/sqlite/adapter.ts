// All of libsql's quirks are kept in here.

import { Kysely, SqliteDialect, type SqliteStatement } from 'kysely';
import Libsql from 'libsql';
import type { Database, Tables } from '../schema';

const MAX_CACHED_STATEMENTS = 1000;

export type Connection = Libsql.Database;

export function connect(path: string): Connection {
  return new Libsql(path);
}

/** Binding a boolean aborts the process, and NaN would silently be stored as NULL. */
function checked(parameters: readonly unknown[]): unknown[] {
  return parameters.map((value) => {
    if (Number.isNaN(value)) throw new TypeError('NaN cannot be stored.');
    return typeof value === 'boolean' ? Number(value) : value;
  });
}

export function wrap(connection: Connection, onClose: () => void): Database {
  // A statement holds kilobytes outside the heap, where the garbage collector does not feel them.
  const statements = new Map<string, SqliteStatement>();

  function prepare(sql: string): SqliteStatement {
    const statement = connection.prepare(sql);
    return {
      reader: statement.reader,
      all: (parameters) => statement.all(checked(parameters)),
      run: (parameters) => statement.run(checked(parameters)),
      iterate: (parameters) => statement.iterate(checked(parameters)),
    };
  }

  const database = {
    get inTransaction() {
      return connection.inTransaction;
    },
    prepare(sql: string) {
      if (statements.size >= MAX_CACHED_STATEMENTS) statements.clear();
      const statement = statements.get(sql) ?? prepare(sql);
      statements.set(sql, statement);
      return statement;
    },
    close() {
      onClose();
      connection.close();
    },
  };
  return new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });
}

export function column(connection: Connection, sql: string): unknown[] {
  return connection.prepare(sql).pluck().all();
}

/** SQLite's name for what went wrong, such as `SQLITE_BUSY`. */
export function sqliteCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}
