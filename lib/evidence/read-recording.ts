import type { Bundle } from './bundle';
import { readFiles } from './read-files';

export function readRecording(path: string): Promise<Bundle> {
  return readFiles([path], () => undefined);
}
