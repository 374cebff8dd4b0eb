import { open } from 'node:fs/promises';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip } from 'node:zlib';
import split from 'split2';
import { ConfigError } from '@/lib/config/config-error';
import { describeError } from '@/lib/model/errors';
import { RecordingBuilder, type Recording } from './recording';
import { parseLine } from './parse-line';

const MAX_LINE_LENGTH = 4 * 2 ** 20;
/** Over half an hour of 5,000 nodes. A recording is held in memory. */
const MAX_LINES = 1_000_000;
const MAX_TEXT_LENGTH = 2 ** 31;
/** A file that begins with this many bad lines is some other kind of file. */
const MAX_BAD_FIRST_LINES = 100;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

async function eachLine(path: string, onLine: (text: string) => void): Promise<void> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0).catch(async (error: unknown) => {
    await file.close();
    throw error;
  });
  // With this flush, a gzip file that was cut off gives what it has.
  const unzip = buffer.equals(GZIP_MAGIC)
    ? [createGunzip({ finishFlush: constants.Z_SYNC_FLUSH })]
    : [];
  const sink = new Writable({
    objectMode: true,
    write(text: string, _encoding, done) {
      try {
        onLine(text);
        done();
      } catch (error) {
        done(new Error(describeError(error)));
      }
    },
  });
  await pipeline([
    file.createReadStream({ start: 0 }),
    ...unzip,
    split({ maxLength: MAX_LINE_LENGTH }),
    sink,
  ]);
}

/** Reads all that can be read. Lines that cannot are passed over, with a warning. */
export async function readRecording(path: string): Promise<Recording & { warnings: string[] }> {
  const builder = new RecordingBuilder();
  const faults: { number: number; fault: string }[] = [];
  const counts = { lines: 0, good: 0, length: 0, lastNumber: 0 };
  const notARecording = () => {
    const [first] = faults;
    if (!first) return new Error('it is empty');
    return new Error(
      `line ${first.number} is no line of a recording: ${first.fault}. A recording has one JSON object on each line, as jq -c writes them`,
    );
  };

  try {
    await eachLine(path, (raw) => {
      counts.length += raw.length;
      if (++counts.lines > MAX_LINES || counts.length > MAX_TEXT_LENGTH) {
        throw new Error('it is over the limit of 1,000,000 lines or 2 GiB');
      }
      const text = raw.trim();
      if (text === '') return;
      counts.lastNumber = counts.lines;
      const line = parseLine(text);
      const fault = typeof line === 'string' ? line : builder.add(line);
      if (fault === null) counts.good += 1;
      else faults.push({ number: counts.lines, fault });
      if (counts.good === 0 && faults.length >= MAX_BAD_FIRST_LINES) throw notARecording();
    });
    if (counts.good === 0) throw notARecording();
  } catch (error) {
    const cause = describeError(error).replace(
      'maximum buffer reached',
      'a line is longer than 4 MiB',
    );
    throw new ConfigError(`Cannot read the recording ${path}: ${cause}.`);
  }

  const warnings: string[] = [];
  const last = faults.at(-1);
  if (last?.number === counts.lastNumber && last.fault === 'it is not JSON') {
    faults.pop();
    warnings.push(`${path} is cut off in its last line, ${last.number}. It was read up to there.`);
  }
  const [first] = faults;
  if (first) {
    const others = faults.length > 1 ? ` So were ${faults.length - 1} more.` : '';
    warnings.push(`Line ${first.number} of ${path} was skipped: ${first.fault}.${others}`);
  }
  return { ...builder.finish(), warnings };
}
