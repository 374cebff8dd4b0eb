const NAME = 'HistoryUnavailable';

/** The database cannot be reached, so we cannot say whether it has what was asked for. */
export class HistoryUnavailable extends Error {
  override readonly name = NAME;
}

/** Routes are bundled apart from the code that throws it, so `instanceof` would not know it. */
export function isUnavailable(error: unknown): boolean {
  return error instanceof Error && error.name === NAME;
}
