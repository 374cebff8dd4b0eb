// How the text of a flag or a variable becomes a value.

import parseDuration from 'parse-duration';
import { z } from 'zod';
import { SECOND_MS } from '@/lib/model/time';

const NAMESPACE = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
// The prefix is pasted into scripts, JSON and regular expressions, so it is kept plain.
const BASE_PATH = /^(\/[\w~-][\w.~-]*)*$/;
// A bare number is ambiguous, and the parser would pass over any words that it does not know.
const DURATION = /^(\d+(\.\d+)?\s*(ms|s|m|h|d|w)\s*)+$/;
const DURATION_ERROR = 'must be a duration with its unit, such as 30s, 10m, 12h or 30d';
const PORT_ERROR = 'must be a whole number from 0 to 65535';

export const text = z.string({ error: 'must be given' }).trim().min(1, 'must not be empty');

export const port = z
  .string()
  .trim()
  .regex(/^\d+$/, PORT_ERROR)
  .transform(Number)
  .pipe(z.number().max(65_535, PORT_ERROR));

export const durationMs = z
  .string()
  .trim()
  .toLowerCase()
  .regex(DURATION, DURATION_ERROR)
  .transform((value) => parseDuration(value))
  .pipe(z.number(DURATION_ERROR).min(SECOND_MS, 'must be at least 1s'));

export const several = z.union([z.string().transform((value) => [value]), z.array(z.string())]);

/** Given by repeating the flag, or with commas or spaces between. */
export function listOf<Item extends z.ZodType<unknown, string>>(item: Item) {
  return several
    .transform((values) => values.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean))
    .pipe(z.array(item).min(1, 'must not be empty'));
}

export function oneOf<const Word extends string>(words: readonly Word[]) {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(words, `must be one of ${words.join(', ')}`));
}

export const namespace = z.string().regex(NAMESPACE, "must be a namespace's name");

export const basePath = z
  .string()
  .trim()
  .transform((value) => `/${value}`.replace(/^\/+/, '/').replace(/\/+$/, ''))
  .pipe(z.string().max(200).regex(BASE_PATH, 'must be a path of letters, digits and . _ ~ -'));

export const switchOn = z.union([z.boolean(), z.string().trim().pipe(z.stringbool())], {
  error: 'must be true or false',
});
