import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: 'boolean' }, profile: { type: 'string' } },
});

export const settings = {
  names: positionals,
  isQuick: values.quick === true,
  /** A folder for a CPU profile of each run of leasewatch. */
  profiles: values.profile,
};

/** How long to measure for: a third as long with --quick. */
export const lasting = (seconds) => (seconds * 1000) / (settings.isQuick ? 3 : 1);
