import { defineConfig } from '@playwright/test';
import { findBrowser } from './scripts/test-programs.js';

export default defineConfig({
  testDir: 'e2e',
  // Each worker has a control plane of its own, and the tests mostly wait for leases to run out.
  workers: 3,
  fullyParallel: true,
  forbidOnly: process.env.CI === 'true',
  timeout: 150_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    actionTimeout: 30_000,
    launchOptions: {
      executablePath: findBrowser(),
      args: ['--disable-background-networking', '--disable-component-update', '--disable-sync'],
    },
    screenshot: 'only-on-failure',
  },
});
