import { sql, type ColumnDefinitionBuilder, type Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

/** Keeps a lock's rows together, and stores their key once. */
const clustered = sql`without rowid`;

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  const statements = [
    schema
      .createTable('runs')
      .addColumn('start_at', 'bigint', (column) => column.primaryKey())
      .addColumn('end_at', 'bigint', required)
      .addColumn('sources', 'text', required)
      .addColumn('last_renewals', 'text', required),

    schema
      .createTable('locks')
      .addColumn('id', 'bigint', (column) => column.primaryKey())
      .addColumn('namespace', 'text', required)
      .addColumn('name', 'text', required)
      .addColumn('role', 'text', required)
      .addColumn('first_seen_at', 'bigint', required)
      .addColumn('saved_at', 'bigint', required)
      .addColumn('deleted_at', 'bigint')
      .addColumn('body', 'text', required)
      .addColumn('memory', 'text'),
    schema.createIndex('locks_by_role').on('locks').columns(['role', 'namespace', 'name']),

    schema
      .createTable('terms')
      .addColumn('lock_id', 'bigint', required)
      .addColumn('start_at', 'bigint', required)
      .addColumn('end_at', 'bigint')
      .addColumn('body', 'text', required)
      .addPrimaryKeyConstraint('terms_key', ['lock_id', 'start_at'])
      .modifyEnd(clustered),

    schema
      .createTable('findings')
      .addColumn('id', 'text', (column) => column.primaryKey())
      .addColumn('topic', 'text', required)
      .addColumn('kind', 'text', required)
      .addColumn('severity', 'text', required)
      .addColumn('parent_id', 'text')
      .addColumn('opened_at', 'bigint', required)
      .addColumn('resolved_at', 'bigint')
      .addColumn('search_text', 'text', required)
      .addColumn('body', 'text', required),
    schema.createIndex('findings_by_opening').on('findings').columns(['opened_at', 'id']),
    schema.createIndex('findings_by_resolution').on('findings').column('resolved_at'),
    schema.createIndex('findings_by_parent').on('findings').column('parent_id'),

    schema
      .createTable('finding_locks')
      .addColumn('finding_id', 'text', required)
      .addColumn('lock_id', 'bigint', required)
      .addColumn('namespace', 'text', required)
      .addColumn('name', 'text', required)
      .addColumn('kind', 'text', required)
      .addColumn('start_at', 'bigint', required)
      .addColumn('end_at', 'bigint')
      .addPrimaryKeyConstraint('finding_locks_key', ['lock_id', 'start_at', 'finding_id'])
      .modifyEnd(clustered),
    schema.createIndex('finding_locks_by_end').on('finding_locks').column('end_at'),

    schema
      .createTable('blind_periods')
      .addColumn('resource', 'text', required)
      .addColumn('namespace', 'text', required)
      .addColumn('name', 'text', required)
      .addColumn('start_at', 'bigint', required)
      .addColumn('end_at', 'bigint')
      .addColumn('reason', 'text', required)
      .addColumn('message', 'text', required)
      .addPrimaryKeyConstraint('blind_periods_key', ['resource', 'namespace', 'name', 'start_at']),

    schema
      .createTable('renewals')
      .addColumn('lock_id', 'bigint', required)
      .addColumn('abnormal', 'integer', required)
      .addColumn('at', 'bigint', required)
      .addColumn('gap_ms', 'bigint')
      .addColumn('write_delay_ms', 'bigint')
      .addPrimaryKeyConstraint('renewals_key', ['lock_id', 'abnormal', 'at'])
      .modifyEnd(clustered),

    schema
      .createTable('summaries')
      .addColumn('lock_id', 'bigint', required)
      .addColumn('width_minutes', 'integer', required)
      .addColumn('start_at', 'bigint', required)
      .addColumn('length_ms', 'integer', required)
      .addColumn('worst_after_ms', 'integer', required)
      .addColumn('worst_gap_ms', 'bigint', required)
      .addColumn('worst_delay_ms', 'bigint')
      .addColumn('histogram', 'text', required)
      .addPrimaryKeyConstraint('summaries_key', ['lock_id', 'width_minutes', 'start_at'])
      .modifyEnd(clustered),

    schema
      .createTable('writes')
      .addColumn('lock_id', 'bigint', required)
      .addColumn('start_at', 'bigint', required)
      .addColumn('end_at', 'bigint', required)
      .addColumn('lines', 'bytea', required)
      .addPrimaryKeyConstraint('writes_key', ['lock_id', 'start_at', 'end_at']),
  ];
  for (const statement of statements) await statement.execute();
}
