// The one-way flow of docs/architecture.md, as lint rules. A type may be imported from anywhere.

/** A folder of `lib` may import from its own layer, and from those before it. */
export const LAYERS = [
  ['model'],
  ['policy', 'locks'],
  ['health', 'inquiries'],
  ['advice', 'findings', 'stalls', 'testimony', 'engine'],
  ['kube', 'demo', 'evidence'],
  ['history'],
  ['export', 'stream', 'metrics', 'notify', 'check', 'doctor'],
  ['monitor', 'access', 'fleet', 'replicas'],
  ['config', 'server'],
  ['cli'],
];
const PURE_LAYERS = 4;

const forbid = (regex, message) => ({ regex, message, allowTypeImports: true });

const noIo = forbid('^node:(?!(util|crypto)$)', 'The engine does no I/O.');
const message = 'The engine has no clock and no timers. Time comes with each input.';
const noClock = {
  'no-restricted-globals': [
    'error',
    ...['setTimeout', 'setInterval', 'fetch', 'performance'].map((name) => ({ name, message })),
  ],
  'no-restricted-properties': ['error', { object: 'Date', property: 'now', message }],
};

function restrict(files, patterns, rules = {}) {
  return {
    files: [files],
    ignores: ['**/*.test.ts'],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }], ...rules },
  };
}

export const importFlow = [
  ...LAYERS.flatMap((folders, index) => {
    const later = LAYERS.slice(index + 1).flat();
    const patterns = [
      forbid('^@/(app|components)/', 'Only app may import these.'),
      forbid(`^(@/lib|(\\.\\./)*\\.\\.)/(${later.join('|')})/`, 'Data flows the other way.'),
    ];
    return folders.map((folder) =>
      index < PURE_LAYERS
        ? restrict(`lib/${folder}/**`, [...patterns, noIo], noClock)
        : restrict(`lib/${folder}/**`, patterns),
    );
  }),
  restrict('components/**', [forbid('^@/lib/(?!model/)', 'The browser gets lib/model alone.')]),
  restrict('app/**', [
    forbid(
      '^@/lib/(?!model/|server/|export/|fleet/across|access/accessor)',
      'A route reads through what `route` hands it, which is what its user may see.',
    ),
  ]),
];
