import type { LockName } from '@/lib/model/names';
import { DAY_MS, HOUR_MS, SECOND_MS } from '@/lib/model/time';
import { STORE, type Fields, type Storage } from './objects';
import type { Process, World } from './world';

const POD_ALPHABET = 'bcdfghjklmnpqrstvwxz2456789';

export interface ControllerSpec {
  lock: LockName;
  /** Lease duration and retry period, in seconds. */
  timings: [duration: number, retry: number];
  /** A Deployment's name, or the fixed names of the hosts that take turns. */
  hosts: string | string[];
  /** What follows the host's name in the holder's identity. By default, `_` and a UUID. */
  suffix?: string;
  storage?: Storage[];
}

type Mishap = { type: 'rollout' } | { type: 'crash' } | { type: 'outage'; forMs: number };

/** The replicas of one controller, behaving as client-go's leader election does. */
export class Controller {
  /** What befalls the leader at its next renewal. */
  mishap: Mishap | null = null;
  /** Until then, renewals queue behind the controller's own requests. */
  throttledUntil = 0;
  private fields: Fields = {};
  private transitions: number;
  private revision: string;

  constructor(
    private readonly world: World,
    readonly spec: ControllerSpec,
  ) {
    this.revision = world.letters(POD_ALPHABET, 9);
    this.transitions = Math.floor(world.between(0, 3.5) ** 3);
    this.acquire(world.now - world.between(HOUR_MS, 9 * DAY_MS));
    world.spawn(this.run(), world.between(0, spec.timings[1] * SECOND_MS));
  }

  private *run(): Process {
    const { world } = this;
    const retryMs = this.spec.timings[1] * SECOND_MS;
    for (;;) {
      if (this.mishap) yield* this.changeLeader(this.mishap);
      const renewedAt = world.now;
      yield this.writeDelayMs();
      this.write({ renewedAt });
      yield retryMs;
    }
  }

  private *changeLeader(mishap: Mishap): Process {
    const { world } = this;
    const [durationSeconds, retrySeconds] = this.spec.timings;
    const pollMs = world.between(0.3, 2.2) * retrySeconds * SECOND_MS;
    if (mishap.type === 'rollout') {
      this.revision = world.letters(POD_ALPHABET, 9);
      this.write({ holder: '', durationSeconds: 1, acquiredAt: world.now, renewedAt: world.now });
      yield pollMs;
    } else {
      yield mishap.type === 'outage' ? mishap.forMs : durationSeconds * SECOND_MS + pollMs;
    }
    this.mishap = null;
    this.transitions += 1;
    this.acquire(world.now);
  }

  private acquire(acquiredAt: number): void {
    const { world, spec, transitions } = this;
    const host = Array.isArray(spec.hosts)
      ? spec.hosts[transitions % spec.hosts.length]
      : [spec.hosts, this.revision, world.letters(POD_ALPHABET, 5)].join('-');
    const uuid = [8, 4, 4, 4, 12].map((length) => world.letters('0123456789abcdef', length));
    const holder = [host, spec.suffix ?? `_${uuid.join('-')}`].join('');
    const [durationSeconds] = spec.timings;
    this.write({ holder, durationSeconds, acquiredAt, renewedAt: world.now, transitions });
  }

  private writeDelayMs(): number {
    const { world } = this;
    if (world.now < this.throttledUntil) return world.between(0.3, 2.4) ** 2 * SECOND_MS;
    const isUnlucky = world.between(0, 1) < 0.02;
    return isUnlucky ? world.between(30, 250) : world.between(4, 18);
  }

  private write(changes: Fields): void {
    this.fields = { ...this.fields, ...changes };
    for (const storage of this.spec.storage ?? ['lease']) {
      this.world.write(STORE[storage](this.spec.lock, this.fields));
    }
  }
}
