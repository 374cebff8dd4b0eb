// A dossier's figures, spelled the same in the terminal and on the page.

import type { LockCalls } from './dossier';

export function describeFailures({ failures }: LockCalls): string {
  const counts = Object.entries(failures).map(([status, count]) => `${count} × ${status}`);
  return counts.join(', ') || 'none';
}

export function formatShare(part: number, whole: number): string {
  return `${Math.round((100 * part) / Math.max(1, whole))}%`;
}
