import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { fileKey, squash } from './keys';

/**
 * A mapping of the config file. Its keys may be in any letter case, with or without hyphens, and
 * one with no value is left out, unless it is among `selectors`, where that would select everything.
 */
export function section<Shape extends Record<string, z.ZodType>>(
  shape: Shape,
  selectors: (keyof Shape)[] = [],
) {
  const keys = new Map(Object.keys(shape).map((key) => [squash(key), key]));

  function respell(given: unknown, context: z.RefinementCtx): unknown {
    if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
    const known = new Map<string, unknown>();
    for (const [spelling, value] of Object.entries(given)) {
      const key = keys.get(squash(spelling));
      const refuse = (message: string) =>
        context.addIssue({ code: 'custom', path: [spelling], message });
      if (key === undefined) refuse(`is not a key here. Did you mean ${nearest(spelling)}?`);
      else if (known.has(key)) refuse('is given twice');
      else if (value === null && selectors.includes(key)) refuse('must not be empty');
      else known.set(key, value ?? undefined);
    }
    return Object.fromEntries(known);
  }

  function nearest(spelling: string): string {
    const word = squash(spelling).slice(0, 100);
    const words = [...keys.keys()];
    // By edits alone, `slack` is nearer to `port` than to `slack-webhook-url`.
    const extended = words.filter((each) => each.startsWith(word));
    return fileKey(keys.get(closest(word, extended.length > 0 ? extended : words)) ?? '');
  }

  return z.preprocess(respell, z.strictObject(shape, 'must hold keys and their values'));
}
