import type { Lens } from '@/lib/access/lens';
import type { RequestShare } from '@/lib/model/cost';
import type { Dossier } from '@/lib/model/dossier';
import type { OwnStatus } from '@/lib/model/status';
import type { Mode } from '@/lib/model/vocabulary';
import type { Advisor } from './advisor';
import type { Archive } from './archive';
import type { Reader } from './reader';

/** All that a route has of a monitor. Each part reads through the lens. */
export interface ClusterView {
  mode: Mode;
  lens: Lens;
  read: Reader;
  archive: Archive;
  advisor: Advisor;
  dossier: Dossier;
  status(): OwnStatus;
  requestShare(): Promise<RequestShare>;
}
