// Everything in the demo that is no live election: heartbeats, mutexes and leftovers.

import { NODE_LEASE_NAMESPACE } from '@/lib/locks/formats/lease';
import { DAY_MS, HOUR_MS, SECOND_MS } from '@/lib/model/time';
import { CONTROL_PLANE_HOSTS } from './controllers';
import { configMap, lease, node, STORE } from './objects';
import type { Process, Stored, World } from './world';

/** Writes an object about every ten seconds, as kubelets and API servers do. */
export class Heartbeat {
  silentUntil = 0;

  constructor(
    private readonly world: World,
    private readonly beat: () => Stored,
  ) {
    world.write(beat());
    world.spawn(this.run(), world.between(0, 10 * SECOND_MS));
  }

  private *run(): Process {
    const { world } = this;
    for (;;) {
      const stamped = this.beat();
      yield world.between(4, 25);
      if (world.now >= this.silentUntil) world.write(stamped);
      yield world.between(10, 10.4) * SECOND_MS;
    }
  }
}

/** Returns the workers' kubelets. */
export function addNodes(world: World): Heartbeat[] {
  const workers = ['a', 'b', 'c'].flatMap((zone) =>
    [1, 2, 3, 4, 5, 6, 7].map((number) => `worker-${zone}${number}`),
  );
  const kubelets = [...CONTROL_PLANE_HOSTS, ...workers].map((name) => {
    world.write(node(name));
    return new Heartbeat(world, () =>
      lease(
        { namespace: NODE_LEASE_NAMESPACE, name },
        { holder: name, durationSeconds: 40, renewedAt: world.now },
        { ownerReferences: [{ kind: 'Node', name }] },
      ),
    );
  });
  return kubelets.slice(CONTROL_PLANE_HOSTS.length);
}

export function addHeartbeats(world: World): void {
  for (const host of CONTROL_PLANE_HOSTS) {
    const name = `apiserver-${world.letters('abcdefghijklmnopqrstuvwxyz234567', 26)}`;
    const labels = {
      'apiserver.kubernetes.io/identity': 'kube-apiserver',
      'kubernetes.io/hostname': host,
    };
    const fields = () => ({ holder: name, durationSeconds: 3600, renewedAt: world.now });
    new Heartbeat(world, () => lease({ namespace: 'kube-system', name }, fields(), { labels }));
  }

  const status = { namespace: 'kube-system', name: 'vpa-admission-controller' };
  new Heartbeat(world, () => {
    const holder = `vpa-admission-controller-${world.letters('01', 1)}`;
    return lease(status, { holder, durationSeconds: 60, renewedAt: world.now });
  });
}

export function addLeftovers(world: World): void {
  const heldUntil = (holder: string, daysAgo: number) => ({
    holder,
    durationSeconds: 15,
    acquiredAt: world.now - (daysAgo + 12) * DAY_MS,
    renewedAt: world.now - daysAgo * DAY_MS,
    transitions: 6,
  });
  const takenAt = world.now - 3 * HOUR_MS;

  const uninstalled = { namespace: 'kube-system', name: 'cluster-autoscaler' };
  world.write(lease(uninstalled, heldUntil('cluster-autoscaler-6c8d7f9b4-x2kqp', 23)));

  const migrated = { namespace: 'ingress-nginx', name: 'ingress-nginx-leader' };
  world.write(STORE.configmap(migrated, heldUntil('ingress-nginx-controller-54d8b558d-q9w7z', 61)));

  const mutex = { namespace: 'platform', name: 'schema-migration' };
  world.write(lease(mutex, { holder: 'migrate-28411', acquiredAt: takenAt, renewedAt: takenAt }));

  const forLife = { namespace: 'databases', name: 'cass-operator-lock' };
  const ownerReferences = [{ kind: 'Pod', name: 'cass-operator-7b6d9c5f8-m4t2n' }];
  world.write(
    configMap(forLife, { ownerReferences, creationTimestamp: new Date(takenAt).toISOString() }),
  );
}
