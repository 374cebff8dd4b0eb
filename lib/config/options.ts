import type { z } from 'zod';
import { ConfigError } from './config-error';
import { flagHelp } from './flags';

/** Flags that each say what to watch, in different ways. */
const CLASHES = [
  ['demo', 'kubeconfig'],
  ['demo', 'context'],
  ['file', 'demo'],
  ['file', 'kubeconfig'],
  ['file', 'context'],
  ['file', 'namespace'],
] as const;

export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function variableName(key: string): string {
  return `LEASEWATCH_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

/** A flag wins over its variable, and an empty variable is unset. */
export function resolveOptions<Schema extends z.ZodObject<Record<string, z.ZodType>>>(
  schema: Schema,
  flags: Record<string, unknown>,
  env: Record<string, string | undefined>,
): z.infer<Schema> {
  const clash = CLASHES.find((keys) => keys.every((key) => flags[key] !== undefined));
  if (clash)
    throw new ConfigError(`${clash.map(flagName).join(' and ')} cannot be given together.`);

  const fromEnv = (key: string) =>
    env[variableName(key)] === '' ? undefined : env[variableName(key)];
  const given = Object.fromEntries(
    Object.keys(schema.shape).map((key) => [key, flags[key] ?? fromEnv(key)]),
  );
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;

  const faults = parsed.error.issues.map(({ path, message }) => {
    const key = String(path[0]);
    if (given[key] === undefined) return `${flagName(key)} ${message}.`;
    const origin = flags[key] === undefined ? variableName(key) : flagName(key);
    const field = schema.shape[key];
    if (field && flagHelp.get(field)?.isSecret) return `${origin} ${message}.`;
    return `${origin} ${message}, but is ${JSON.stringify(given[key])}.`;
  });
  throw new ConfigError([...new Set(faults)].join('\n'));
}
