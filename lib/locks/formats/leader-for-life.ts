import { z } from 'zod';
import { stamp } from '../fields';
import type { KubeObject } from '../object';
import type { LockFormat } from '../record';

const fieldSet = z.record(z.string(), z.unknown());
const managedFieldsSchema = z.array(z.object({ fieldsV1: fieldSet.default({}) })).catch([]);

/** We are sent only metadata, but its managed fields still tell whether anyone wrote data. */
function hasData({ data, metadata }: KubeObject): boolean {
  if (Object.keys(fieldSet.catch({}).parse(data)).length > 0) return true;
  return managedFieldsSchema
    .parse(metadata.managedFields)
    .some(({ fieldsV1 }) => 'f:data' in fieldsV1 || 'f:binaryData' in fieldsV1);
}

function soleOwningPod({ metadata: { ownerReferences = [] } }: KubeObject): string | null {
  const [owner] = ownerReferences;
  return ownerReferences.length === 1 && owner?.kind === 'Pod' ? owner.name : null;
}

/** The Operator SDK's lock: an empty ConfigMap that lives as long as the Pod that owns it. */
export const leaderForLife: LockFormat = {
  name: 'leader-for-life',
  kinds: ['ConfigMap'],
  matches: (object) => soleOwningPod(object) !== null && !hasData(object),
  read: (object) => ({
    holder: soleOwningPod(object),
    durationSeconds: null,
    acquired: stamp.parse(object.metadata.creationTimestamp),
    renewed: null,
    transitions: null,
    fixedRole: 'mutex',
  }),
};
