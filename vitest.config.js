import { defineConfig } from 'vitest/config';
import { findProgram } from './scripts/test-programs.js';

const POSTGRES_ONLY = '**/*.pg.test.ts';

const unit = {
  name: 'unit',
  include: ['{lib,components,scripts}/**/*.test.{ts,js}'],
  exclude: [POSTGRES_ONLY],
};

/** The store's tests run a second time, against PostgreSQL. */
const postgres = {
  name: 'postgres',
  include: ['lib/history/{history,restart}.test.ts', `lib/${POSTGRES_ONLY}`],
  globalSetup: ['testing/postgres-setup.ts'],
  testTimeout: 90_000,
};

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    setupFiles: ['testing/setup.ts'],
    testTimeout: 30_000,
    maxWorkers: '100%',
    projects: [unit, ...(findProgram('postgres') ? [postgres] : [])].map((test) => ({
      extends: true,
      test,
    })),
  },
});
