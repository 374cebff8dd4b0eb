import { createHash } from 'node:crypto';
import type { ReceiverType } from '@/lib/model/vocabulary';
import type { Receiver } from '@/lib/notify/receiver';
import type { NotifyOptions } from './flags';

export function receiversOf(options: NotifyOptions): Receiver[] {
  const ofFlag = (type: ReceiverType, given: string[], headers = {}): Receiver[] =>
    [...new Set(given)].map((url, index, urls) => ({
      id: `${type} ${fingerprint(url)}`,
      name: urls.length === 1 ? type : `${type}-${index + 1}`,
      type,
      url,
      headers,
      interest: { severity: 'critical', children: false },
      holdMs: type === 'alertmanager' ? options.alertmanagerHold : 0,
    }));
  return [
    ...ofFlag('alertmanager', options.alertmanagerUrl),
    ...ofFlag('slack', options.slackWebhookUrl),
    ...ofFlag('webhook', options.webhookUrl, options.webhookHeader),
  ];
}

/** Tells addresses apart in any order. A password is left out: it may change, and may be guessable. */
function fingerprint(url: string): string {
  const { origin, username, pathname, search } = new URL(url);
  return createHash('sha256')
    .update([origin, username, pathname, search].join(' '))
    .digest('hex')
    .slice(0, 16);
}

/** What links are built on. A proxy passes the whole path on, so a bare origin gets the prefix. */
export function externalUrlOf(
  { externalUrl, basePath }: { externalUrl?: string | undefined; basePath: string },
  ownOrigin: string,
): string {
  const url = externalUrl ?? ownOrigin;
  return URL.parse(url)?.pathname === '/' ? url + basePath : url;
}
