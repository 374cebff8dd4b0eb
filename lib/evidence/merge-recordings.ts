import { Bundle } from './bundle';
import { writeScript, type Script } from './script';

export function mergeRecordings(bundles: Bundle[], clusterName: string | undefined): Script {
  const merged = new Bundle();
  for (const { recordings, files } of bundles) {
    merged.recordings.push(...recordings);
    merged.files.push(...files);
  }
  return writeScript(merged, { clusterName, now: Date.now() });
}
