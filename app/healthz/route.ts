import { json } from '@/lib/server/route';

export function GET(): Response {
  return json({ status: 'ok' });
}
