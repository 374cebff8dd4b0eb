import type { StreamEvents } from '@/lib/model/view';
import { noteServerTime } from './server-clock';

export type StreamState =
  | 'opening'
  | 'live'
  /** The connection failed. */
  | 'broken'
  /** It is open and says nothing, as behind a proxy that buffers. */
  | 'silent';

export type StreamEvent = {
  [Name in keyof StreamEvents]: { name: Name; data: StreamEvents[Name] };
}[keyof StreamEvents];

const EVENT_NAMES = [
  'view',
  'summary',
  'lock',
  'renewal',
  'finding',
  'clock',
  'reconnect',
] as const;

/** The server sends its clock every second. */
const SILENCE_MS = 3500;
const RETRY_MS = { broken: 2000, silent: 60_000 };
/** The server's batch arrives as many events. Gathering them again makes it one render. */
const GATHER_MS = 20;

interface Listener {
  onEvents: (events: StreamEvent[]) => void;
  onState: (state: StreamState) => void;
}

/** Follows a stream, and opens it again whenever it fails. Returns how to stop. */
export function followStream(url: string, { onEvents, onState }: Listener): () => void {
  let source: EventSource;
  let gathered: StreamEvent[] = [];
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  let delivery: ReturnType<typeof setTimeout> | undefined;

  function close(): void {
    source.close();
    clearTimeout(watchdog);
    clearTimeout(delivery);
    gathered = [];
  }

  function giveUp(state: keyof typeof RETRY_MS): void {
    close();
    onState(state);
    watchdog = setTimeout(open, RETRY_MS[state] * (0.5 + Math.random() / 2));
  }

  function expectMore(): void {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => giveUp('silent'), SILENCE_MS);
  }

  function deliver(): void {
    onEvents(gathered);
    // Each stream begins with a whole view, which is how a page catches up.
    if (gathered.some(({ name }) => name === 'view')) onState('live');
    gathered = [];
  }

  function receive({ type, data }: MessageEvent<string>): void {
    const parse: (text: string) => StreamEvent = JSON.parse;
    const event = parse(`{"name":"${type}","data":${data}}`);
    expectMore();
    if (event.name === 'clock') noteServerTime(event.data.now);
    else if (event.name === 'reconnect') reopen();
    else if (gathered.push(event) === 1) delivery = setTimeout(deliver, GATHER_MS);
  }

  function reopen(): void {
    close();
    open();
  }

  function open(): void {
    source = new EventSource(url);
    source.onerror = () => giveUp('broken');
    for (const name of EVENT_NAMES) source.addEventListener(name, receive);
    expectMore();
  }

  open();
  return close;
}
