import type { Verdict } from '@/lib/model/verdict';
import { useVerdict } from '../overview/use-verdict';
import type { Tone } from '../ui/tone';
import { usePathParams } from '../url/params';

// A tab's icon is drawn outside the page, where the theme's colours do not reach. Each tone has a
// shape of its own, so that colour is not all that tells them apart.
const MARKS: Record<Tone, { symbol: string; shape: string }> = {
  ok: { symbol: '✓', shape: '<circle cx="8" cy="8" r="6" fill="#1f9d55"/>' },
  warning: { symbol: '▲', shape: '<path d="M8 1l7.5 14H.5z" fill="#e09a12"/>' },
  critical: {
    symbol: '✖',
    shape: '<path d="M2 2l12 12M14 2L2 14" stroke="#e03030" stroke-width="4"/>',
  },
  neutral: {
    symbol: '◌',
    shape: '<circle cx="8" cy="8" r="5.5" fill="none" stroke="#8892a0" stroke-width="2"/>',
  },
};

export function TabVerdict({ cluster }: { cluster: string }) {
  return <TabTitle verdict={useVerdict()} names={[usePathParams().name, cluster]} />;
}

/** Puts the verdict in the tab's title and icon, for when the tab is one of many. */
export function TabTitle({ verdict, names }: { verdict: Verdict; names: (string | undefined)[] }) {
  const { tone, text } = verdict;
  const { symbol, shape } = MARKS[tone];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">${shape}</svg>`;
  return (
    <>
      <title>{[`${symbol} ${text}`, ...names, 'leasewatch'].filter(Boolean).join(' · ')}</title>
      <link rel="icon" href={`data:image/svg+xml,${encodeURIComponent(svg)}`} />
    </>
  );
}
