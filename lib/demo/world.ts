import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { ObjectName, WatchEventType } from '@/lib/engine/messages';
import type { SourceName } from '@/lib/model/names';

/** Something that happens over time. Each `yield` waits for that many milliseconds. */
export type Process = Generator<number, void>;

export interface Stored extends ObjectName {
  object: object;
}

const keyOf = ({ resource, namespace, name }: ObjectName) =>
  `${resource}/${namespace ?? ''}/${name}`;

/** A simulated API server, with a clock that moves only when it is told to. */
export class World {
  onWrite: (event: WatchEventType, stored: Stored) => void = () => undefined;
  private readonly objects = new Map<string, Stored>();
  /** The process that wakes last comes first. */
  private readonly sleepers: { wakeAt: number; process: Process }[] = [];
  private readonly generator = xoroshiro128plus(1);

  constructor(public now: number) {}

  between(least: number, most: number): number {
    return least + uniformFloat64(this.generator) * (most - least);
  }

  letters(alphabet: string, length: number): string {
    return Array.from(
      { length },
      () => alphabet[Math.floor(this.between(0, alphabet.length))],
    ).join('');
  }

  spawn(process: Process, afterMs = 0): void {
    const wakeAt = this.now + Math.round(afterMs);
    const place = this.sleepers.findLastIndex((sleeper) => sleeper.wakeAt > wakeAt) + 1;
    this.sleepers.splice(place, 0, { wakeAt, process });
  }

  runUntil(until: number): void {
    for (
      let next = this.sleepers.at(-1);
      next && next.wakeAt <= until;
      next = this.sleepers.at(-1)
    ) {
      this.sleepers.pop();
      this.now = next.wakeAt;
      const step = next.process.next();
      if (!step.done) this.spawn(next.process, step.value);
    }
    this.now = until;
  }

  write(stored: Stored): void {
    const event = this.objects.has(keyOf(stored)) ? 'MODIFIED' : 'ADDED';
    this.objects.set(keyOf(stored), stored);
    this.onWrite(event, stored);
  }

  read(name: ObjectName): object | undefined {
    return this.objects.get(keyOf(name))?.object;
  }

  list(source: SourceName): object[] {
    return [...this.objects.values()]
      .filter((each) => isIn(source, each))
      .map(({ object }) => object);
  }
}

export function isIn(source: SourceName, { resource, namespace }: ObjectName): boolean {
  return source.resource === resource && (source.namespace ?? namespace) === namespace;
}
