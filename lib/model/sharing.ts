/** How the dashboard can be reached from elsewhere. */
export interface Sharing {
  /** With the prefix. Null if the browser's own address is all that we know. */
  externalUrl: string | null;
  mayBeFramed: boolean;
}

/** What links are built on. A proxy passes the whole path on, so a bare origin gets the prefix. */
export function externalUrlOf(
  { externalUrl, basePath }: { externalUrl?: string | undefined; basePath: string },
  ownOrigin: string,
): string {
  const url = externalUrl ?? ownOrigin;
  return URL.parse(url)?.pathname === '/' ? url + basePath : url;
}
