export function describeError(error: unknown): string {
  // Connecting to a name with several addresses fails with one error for each, and no message.
  if (error instanceof AggregateError) return describeError(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** A fault in what the user gave us. Its message says all there is to say, so it needs no stack. */
export class ConfigError extends Error {}
