import { MINUTE_MS, SECOND_MS } from '@/lib/model/time';
import type { Heartbeat } from './bystanders';
import type { Controller } from './controller';
import type { Process, World } from './world';

interface Cast {
  controllers: Controller[];
  kubelets: Heartbeat[];
}

interface Trouble {
  everyMs: number;
  /** When one of its rounds falls, counted from the moment that the demo is first seen. */
  atMs: number;
  cause: (round: number) => void;
}

/** Only what happens to the cluster is scripted. What leasewatch makes of it is not. */
export function scheduleTroubles(world: World, cast: Cast, firstSeenAt: number): void {
  for (const { everyMs, atMs, cause } of troubles(world, cast)) {
    const firstInMs = (firstSeenAt + atMs - world.now) % everyMs;
    world.spawn(repeat(cause, everyMs), firstInMs);
  }
}

function* repeat(cause: Trouble['cause'], everyMs: number): Process {
  for (let round = 0; ; round++) {
    cause(round);
    yield everyMs;
  }
}

function troubles(world: World, { controllers, kubelets }: Cast): Trouble[] {
  /** Strikes the named controllers in turn, one each round. */
  const inTurn = (names: string[], strike: (controller: Controller) => void) => (round: number) => {
    const name = names[round % names.length];
    for (const each of controllers) if (each.spec.lock.name === name) strike(each);
  };
  const outage = (forMs: number) => (controller: Controller) => {
    controller.mishap = { type: 'outage', forMs };
  };

  return [
    {
      everyMs: 14 * MINUTE_MS,
      atMs: -160 * SECOND_MS,
      cause: inTurn(['cert-manager-controller'], outage(5 * MINUTE_MS)),
    },
    {
      everyMs: 14 * MINUTE_MS,
      atMs: 5 * MINUTE_MS,
      cause: inTurn(['operator.keda.sh', 'db9c8771.cnpg.io'], outage(2 * MINUTE_MS)),
    },
    {
      everyMs: 150 * SECOND_MS,
      atMs: 10 * SECOND_MS,
      cause: inTurn(
        ['kube-scheduler', 'workflow-controller', 'billing-operator', 'orders-db', 'istio-leader'],
        (controller) => (controller.mishap = { type: 'crash' }),
      ),
    },
    {
      everyMs: 170 * SECOND_MS,
      atMs: 70 * SECOND_MS,
      cause: inTurn(
        ['helm-controller-leader-election', 'cilium-operator-resource-lock', 'kube-scheduler'],
        (controller) => (controller.mishap = { type: 'rollout' }),
      ),
    },
    {
      everyMs: 4 * MINUTE_MS,
      atMs: 35 * SECOND_MS,
      cause: inTurn(['karpenter-leader-election'], (controller) => {
        controller.throttledUntil = world.now + 25 * SECOND_MS;
      }),
    },
    {
      everyMs: 9 * MINUTE_MS,
      atMs: -50 * SECOND_MS,
      cause(round) {
        const kubelet = kubelets[(round * 5) % kubelets.length];
        if (kubelet) kubelet.silentUntil = world.now + 2 * MINUTE_MS;
      },
    },
  ];
}
