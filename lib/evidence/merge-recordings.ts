import { ConfigError } from '@/lib/config/config-error';
import type { EngineOptions } from '@/lib/engine/engine';
import type { Input } from '@/lib/engine/messages';
import { sourcesFor } from '@/lib/engine/sources';
import type { SourceName } from '@/lib/model/names';
import type { Recording } from './recording';

export interface Script {
  options: EngineOptions;
  inputs: Input[];
  end: number;
  /** Whether the inputs hold the answers to the engine's questions. */
  hasAnswers: boolean;
}

function nameOf(recordings: Recording[], given: string | undefined): string {
  const names = [...new Set(recordings.flatMap(({ header }) => header?.cluster ?? []))];
  if (given === undefined && names.length > 1) {
    throw new ConfigError(
      `The recordings are of different clusters: ${names.join(', ')}. If they are one, give --cluster-name.`,
    );
  }
  return given ?? names[0] ?? 'default';
}

/** Where a recording's own markers do not open its sources, its beginning does. */
function opening({ header, start: at }: Recording, sources: SourceName[]): Input[] {
  if (header?.hasAnswers) return [];
  return sources.flatMap((source): Input[] => {
    const listed: Input = {
      type: 'listed',
      at,
      source,
      objects: [],
      serverTime: null,
      partial: true,
    };
    return source.resource === 'nodes'
      ? [{ type: 'watching', at, source }]
      : [listed, { type: 'watching', at, source }];
  });
}

/** When one recording ends before the rest, the silence of its locks is ours and not theirs. */
function closing(recording: Recording, all: Recording[]): Input[] {
  const { end: at, lockKeys } = recording;
  const later = all.filter(({ end }) => end > at);
  if (later.length === 0) return [];

  const running = later.filter(({ start }) => start <= at);
  const keys = [...lockKeys].filter((key) => !running.some((each) => each.lockKeys.has(key)));
  const unwatched: Input = { type: 'unwatched', at, keys };
  if (running.length > 0) return [unwatched];
  return [
    unwatched,
    { type: 'paused', since: at, at: Math.min(...later.map(({ start }) => start)) },
  ];
}

/** Lays recordings of one cluster on one timeline. They may follow each other or overlap. */
export function mergeRecordings(recordings: Recording[], clusterName: string | undefined): Script {
  const inOrder = recordings.toSorted((a, b) => a.start - b.start);
  const [first] = inOrder;
  const sole = inOrder.length === 1 ? first?.header : null;
  const sources = sole?.hasAnswers ? sole.sources : sourcesFor([]);
  const isWatched = ({ resource, namespace }: SourceName) =>
    sources.some(
      (each) => each.resource === resource && (each.namespace ?? namespace) === namespace,
    );

  const inputs = inOrder.flatMap((recording) => [
    ...opening(recording, sources),
    ...recording.inputs
      .filter((input) => !('source' in input) || isWatched(input.source))
      // One recording's list knows nothing of another's locks, so it shows no deletion.
      .map((input) => (input.type === 'listed' && !sole ? { ...input, partial: true } : input)),
    ...closing(recording, inOrder),
  ]);
  return {
    options: {
      cluster: nameOf(inOrder, clusterName),
      context: first?.header?.context ?? null,
      sources,
      startedAt: first?.start ?? 0,
    },
    inputs: inputs.sort((a, b) => a.at - b.at),
    end: Math.max(...inOrder.map(({ end }) => end)),
    hasAnswers: sole?.hasAnswers ?? false,
  };
}
