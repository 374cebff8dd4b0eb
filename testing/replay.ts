import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Engine } from '@/lib/engine/engine';
import { Journal } from '@/lib/engine/journal';
import { mergeRecordings } from '@/lib/evidence/merge-recordings';
import { readRecording } from '@/lib/evidence/read-recording';
import { ReplayFeed } from '@/lib/evidence/replay-feed';
import { drive } from '@/lib/monitor/drive';
import { scratchDirectory } from './remembered';

export function saveFile(contents) {
  const file = join(scratchDirectory(), 'recording');
  writeFileSync(file, contents);
  return file;
}

/** Reads files and plays them, as `check --file` does. */
export async function replay(...files) {
  const recordings = await Promise.all(files.map(readRecording));
  const feed = new ReplayFeed(mergeRecordings(recordings, undefined));
  const [engine, journal, changes] = [new Engine(feed.options), new Journal(), []];
  drive(feed, engine, {
    onChange(change) {
      journal.note(change);
      changes.push(change);
    },
  });
  const { terms, findings } = journal;
  return {
    engine,
    terms,
    findings,
    changes,
    warnings: recordings.flatMap(({ warnings }) => warnings),
  };
}
