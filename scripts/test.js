import { ensureBuilt } from './ensure.js';
import { announce, attemptTool, fail } from './run.js';
import { ensureBrowser, ensurePrograms, INSTALL_HINT } from './test-programs.js';

await ensureBuilt();
if (!(await ensureBrowser())) fail('No browser could be installed. Put chromium on PATH.');

const missing = ensurePrograms();
const shortfall = `These programs could not be found or installed: ${missing.join(', ')}.\n${INSTALL_HINT}`;
if (missing.length > 0 && process.env.CI === 'true') fail(shortfall);

announce('Running the unit tests');
const unitTestsPassed = attemptTool('vitest/vitest.mjs', ['run']);
announce('Running the end-to-end tests');
const endToEndTestsPassed = attemptTool('@playwright/test/cli.js', ['test']);

if (missing.length > 0) {
  const rule = '!'.repeat(90);
  console.error(`\n${rule}\nTESTS WERE SKIPPED: each one above that needs one of these programs.`);
  console.error(`${shortfall}\n${rule}`);
}
if (!unitTestsPassed || !endToEndTestsPassed) fail('Some tests failed.');
