/** How the dashboard can be reached from elsewhere. */
export interface Sharing {
  /** With the prefix. Null if the browser's own address is all that we know. */
  externalUrl: string | null;
  mayBeFramed: boolean;
}
