export const color = (token: string) => `var(--color-${token})`;

export const TICK = { fill: color('muted'), fontSize: 11 };
