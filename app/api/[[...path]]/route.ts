import { notFound } from '@/lib/server/route';

export function GET(): Response {
  return notFound('There is no such route.');
}
