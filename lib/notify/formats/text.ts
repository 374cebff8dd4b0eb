import type { Evidence } from '@/lib/model/finding';

const ZERO_WIDTH_SPACE = '\u200b';

/** One line, in which a chat finds no `@name` to notify. */
export function toLine(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')
    .replace(/(?<![\p{L}\p{N}])@/gu, `@${ZERO_WIDTH_SPACE}`);
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  // Half of an entity or of a surrogate pair would be shown as rubbish.
  return `${text.slice(0, length - 1).replace(/&\w*$|\p{Cs}$/u, '')}…`;
}

export function describeEvidence({ at, text }: Evidence): string {
  return at === null ? text : `${at.slice(11, 19)} UTC: ${text}`;
}
