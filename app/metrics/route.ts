import { getMonitor } from '@/lib/monitor/accessor';

export async function GET(): Promise<Response> {
  const { contentType, text } = await getMonitor().metrics.scrape();
  return new Response(text, {
    headers: { 'Content-Type': contentType, 'Cache-Control': 'no-store' },
  });
}
