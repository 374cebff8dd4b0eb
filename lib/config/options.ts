import { z } from 'zod';
import { ConfigError } from './config-error';

const NAMESPACE = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
// The prefix is pasted into scripts, JSON and regular expressions, so it is kept plain.
const BASE_PATH = /^(\/[\w~-][\w.~-]*)*$/;
const PORT_ERROR = 'must be a whole number from 0 to 65535';

const text = z.string().trim().min(1, 'must not be empty');

const port = z
  .string()
  .trim()
  .regex(/^\d+$/, PORT_ERROR)
  .transform(Number)
  .pipe(z.number().max(65_535, PORT_ERROR));

const namespaces = z
  .union([z.string().transform((value) => [value]), z.array(z.string())])
  .transform((values) => values.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean))
  .pipe(
    z.array(z.string().regex(NAMESPACE, "must be a namespace's name")).min(1, 'must not be empty'),
  );

const basePath = z
  .string()
  .trim()
  .transform((value) => `/${value}`.replace(/^\/+/, '/').replace(/\/+$/, ''))
  .pipe(z.string().max(200).regex(BASE_PATH, 'must be a path of letters, digits and . _ ~ -'));

const switchOn = z.union([z.boolean(), z.string().trim().pipe(z.stringbool())], {
  error: 'must be true or false',
});

const schema = z.object({
  kubeconfig: text.optional(),
  context: text.optional(),
  clusterName: text.max(253).optional(),
  namespace: namespaces.default([]),
  demo: switchOn.default(false),
  host: text.default('127.0.0.1'),
  port: port.default(3000),
  basePath: basePath.default(''),
  logLevel: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['info', 'warn', 'error', 'silent'], 'must be info, warn, error or silent'))
    .default('info'),
});

export type Options = z.infer<typeof schema>;

/** Each option's argument, if it takes one, and its line in `--help`. */
export const FLAGS: Record<keyof Options, { argument?: string; help: string }> = {
  kubeconfig: {
    argument: '<file>',
    help: 'default: KUBECONFIG, then ~/.kube/config, then the in-cluster account',
  },
  context: { argument: '<name>', help: 'default: the current context' },
  clusterName: { argument: '<name>', help: "default: the context's name" },
  namespace: { argument: '<name...>', help: 'watch only these namespaces; default: all' },
  demo: { help: 'watch a simulated cluster; the default if none is configured' },
  host: { argument: '<address>', help: 'address to listen on; default: 127.0.0.1' },
  port: { argument: '<number>', help: 'port to listen on, or 0 for any; default: 3000' },
  basePath: { argument: '<path>', help: 'serve under this prefix, such as /tools/leases' },
  logLevel: { argument: '<level>', help: 'info, warn, error or silent; default: info' },
};

export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function variableName(key: string): string {
  return `LEASEWATCH_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

/** A flag wins over its variable, and an empty variable is unset. */
export function resolveOptions(
  flags: Record<string, unknown>,
  env: Record<string, string | undefined>,
): Options {
  const fromEnv = (key: string) =>
    env[variableName(key)] === '' ? undefined : env[variableName(key)];
  const given = Object.fromEntries(
    Object.keys(FLAGS).map((key) => [key, flags[key] ?? fromEnv(key)]),
  );
  const parsed = schema.safeParse(given);
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) => {
      const key = String(path[0]);
      const origin = flags[key] === undefined ? variableName(key) : flagName(key);
      return `${origin} ${message}, but is ${JSON.stringify(given[key])}.`;
    });
    throw new ConfigError([...new Set(faults)].join('\n'));
  }

  if (parsed.data.demo && (flags.kubeconfig ?? flags.context) !== undefined) {
    throw new ConfigError(
      'The demo watches no real cluster, so it takes no --kubeconfig or --context.',
    );
  }
  return parsed.data;
}
