const TIMEOUT_MS = 3000;

export class FetchError extends Error {
  constructor(
    message: string,
    /** Null if no answer came. */
    readonly status: number | null,
  ) {
    super(message);
  }
}

/** Every failure is a `FetchError` whose message can be shown as it is. */
export async function fetchJson<Body>(url: string): Promise<Body> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const response = await fetch(url, { signal: timeout.signal, cache: 'no-store' })
    .catch(() => null)
    .finally(() => clearTimeout(timer));
  if (!response) throw new FetchError('leasewatch is not answering.', null);

  const parse: () => Promise<Body & { error?: { message?: string } }> = () => response.json();
  const body = await parse().catch(() => null);
  if (response.ok && body) return body;
  const fallback = response.ok
    ? 'Something other than leasewatch answered.'
    : `The server answered ${response.status}.`;
  throw new FetchError(body?.error?.message ?? fallback, response.status);
}
