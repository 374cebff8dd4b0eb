import { readdirSync } from 'node:fs';
import { Linter } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';
import { importFlow, LAYERS } from './import-flow.js';

const config = [{ ...typescript.configs.base, files: ['**/*.ts'] }, ...importFlow];

test('every folder of lib has its place in the flow', () => {
  expect(LAYERS.flat().sort()).toEqual(readdirSync('lib').sort());
});

test.each([
  ['lib/findings/x.ts', "import { a } from '@/lib/health/a'", 0],
  ['lib/health/x.ts', "import { a } from '@/lib/findings/a'", 1],
  ['lib/locks/formats/x.ts', "import { a } from '../../kube/a'", 1],
  ['lib/kube/x.ts', "import type { A } from '@/lib/cli/a'", 0],
  ['lib/engine/x.ts', "import { readFile } from 'node:fs'", 1],
  ['lib/engine/x.ts', 'setTimeout(f, Date.now())', 2],
  ['components/x.ts', "import { a } from '@/lib/engine/a'", 1],
  ['app/x.ts', "import { a } from '@/lib/history/a'", 1],
])('%s with `%s` has %d faults', (file, code, faults) => {
  expect(new Linter().verify(code, config, file)).toHaveLength(faults);
});
