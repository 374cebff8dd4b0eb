import { randomBytes } from 'node:crypto';

export const POLICY_HEADER = 'content-security-policy';

/** The headers that tell a browser how little an answer may do. Each call has a nonce of its own. */
export function browserPolicy(frameAncestors: string[]) {
  const nonce = `'nonce-${randomBytes(16).toString('base64')}'`;
  const isFramed = frameAncestors.length > 0;
  const directives = [
    "default-src 'none'",
    `script-src ${nonce} 'strict-dynamic'`,
    "style-src 'self'",
    // The tab's icon is drawn from the verdict.
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    `frame-ancestors ${isFramed ? frameAncestors.join(' ') : "'none'"}`,
  ];
  return {
    [POLICY_HEADER]: directives.join('; '),
    ...(!isFramed && { 'x-frame-options': 'DENY' }),
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
  };
}
