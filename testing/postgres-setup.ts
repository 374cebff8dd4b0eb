import { Postgres } from './postgres';

/** One server for all the unit tests that need one. */
export async function setup(project) {
  const postgres = await new Postgres().create();
  project.provide('databaseUrl', postgres.url);
  return () => postgres.close();
}
