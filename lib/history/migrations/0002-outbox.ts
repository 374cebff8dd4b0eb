import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('outbox')
    .addColumn('receiver', 'text', required)
    .addColumn('part', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('saved_at', 'bigint', required)
    .addColumn('body', 'text', required)
    .addPrimaryKeyConstraint('outbox_key', ['receiver', 'part', 'name'])
    .execute();
}
