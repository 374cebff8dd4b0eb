import { node as nodeObject } from '../objects';
import { ApiServer } from './api-server';
import { Controller } from './controller';

const HEARTBEAT_MS = 10_000;

/** It is small, since few locks give an observer the least proof that it can still see. */
export class Cluster {
  constructor(world, chance) {
    this.world = world;
    this.chance = chance;
    this.api = new ApiServer(world, chance);
    this.nodes = Array.from({ length: chance.between(1, 6) }, (_, index) => ({
      name: `node-${index}`,
      skewMs: this.api.clockOffsetMs + chance.pick([0, 0, 0, 300, -2000, 90_000, -7_200_000]),
      isCutOff: false,
    }));
    // A virtual cluster has elections, and no kubelet.
    if (chance.odds(0.8)) for (const node of this.nodes) world.spawn(this.#kubelet(node));
    this.controllers = Array.from(
      { length: chance.between(1, 6) },
      (_, index) => new Controller(this, `controller-${index}`),
    );
  }

  /** Everything but the Leases. */
  objects() {
    return [
      ...this.nodes.map(({ name }) => nodeObject(name)),
      ...this.controllers.flatMap((controller) => controller.objects()),
    ];
  }

  *#kubelet(node) {
    const { world, api, chance } = this;
    const { name } = node;
    yield chance.between(0, HEARTBEAT_MS);
    for (;;) {
      const record = { isNode: true, uid: name, holder: name, renewed: world.now + node.skewMs };
      const before = api.records.get(name);
      const result = yield* api.call(node, world.now + HEARTBEAT_MS, () =>
        api.write(name, before, record, 'renew'),
      );
      yield result === 'written' ? HEARTBEAT_MS + chance.between(0, 400) : 1000;
    }
  }
}
