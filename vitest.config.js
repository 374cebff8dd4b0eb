import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    include: ['{lib,components,scripts}/**/*.test.{ts,js}'],
    setupFiles: ['testing/setup.ts'],
    testTimeout: 30_000,
  },
});
