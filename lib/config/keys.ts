// An option has one name in the code, and a spelling for each place that it can be given.

export function fileKey(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function flagName(key: string): string {
  return `--${fileKey(key)}`;
}

export function variableName(key: string): string {
  return `LEASEWATCH_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

/** What all spellings of one key have in common. */
export function squash(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, '');
}
