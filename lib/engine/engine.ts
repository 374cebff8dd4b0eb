import { Ledger } from '@/lib/findings/ledger';
import { SOURCE_RULES } from '@/lib/findings/registry';
import type { LockMemory } from '@/lib/health/memory';
import type { Sight } from '@/lib/health/sight';
import type { Receipt } from '@/lib/health/tenure';
import type { Answer, Question } from '@/lib/inquiries/inquiries';
import { parseObject, type KubeObject } from '@/lib/locks/object';
import type { Finding } from '@/lib/model/finding';
import { NODE_LEASE_NAMESPACE, type SourceName } from '@/lib/model/names';
import { matchesAny } from '@/lib/model/patterns';
import type { StallAccount } from '@/lib/model/stall';
import { SECOND_MS } from '@/lib/model/time';
import { KIND_OF_RESOURCE, type SourceFault } from '@/lib/model/vocabulary';
import type { LockConfig } from '@/lib/policy/policy';
import { runbookUrlFor } from '@/lib/policy/runbook';
import { Stalls } from '@/lib/stalls/stalls';
import { Hearing } from '@/lib/testimony/hearing';
import { Expectations } from './expectations';
import { Holders } from './holders';
import { Leaks, LEAKS_TOPIC } from './leaks';
import { LockTable } from './lock-table';
import type { Change, Input, Output, WatchEventType } from './messages';
import { NodeIndex } from './node-index';
import { presentBlindPeriod } from './present';
import { Questions } from './questions';
import { Sights } from './sources';

/** Deadlines are checked on this grid, whenever inputs come, so a replay reaches the same ones. */
export const TICK_MS = 200;

/** The `Date` header has whole seconds, so a smaller offset is noise. */
const LEAST_SERVER_OFFSET_MS = 1.5 * SECOND_MS;

export interface EngineOptions {
  cluster: string;
  context: string | null;
  sources: SourceName[];
  startedAt: number;
}

/** What an earlier run knew when it stopped. */
export interface Memory {
  stoppedAt: number;
  locks: LockMemory[];
  findings: { topicKey: string; finding: Finding }[];
  /** Those of the last week that are over, oldest first. */
  stalls: StallAccount[];
}

/**
 * Judges one cluster. It does no I/O and has no timers: it takes one input with its time, and
 * returns what changed and what it wants to know. Every request must be answered by an input.
 */
export class Engine {
  readonly sights: Sights;
  readonly locks: LockTable;
  readonly ledger: Ledger;
  now: number;
  readonly nodes = new NodeIndex();
  readonly leaks: Leaks;
  readonly expectations: Expectations;
  private readonly stalls: Stalls;
  private readonly questions: Questions;
  private hearing: Hearing | null = null;
  private nextTickAt: number;
  private serverOffsetMs = 0;
  private output: Output = { changes: [], requests: [] };

  constructor(
    readonly options: EngineOptions,
    memory: Memory | null = null,
    lockConfigs: readonly LockConfig[] = [],
  ) {
    const { cluster, context, sources, startedAt } = options;
    this.now = startedAt;
    this.nextTickAt = tickAfter(startedAt);
    this.sights = new Sights(sources, startedAt, memory && Math.min(memory.stoppedAt, startedAt));
    const configs = lockConfigs.filter(({ clusters }) => matchesAny(clusters, cluster));
    this.ledger = new Ledger(cluster, {
      changed: (finding, topicKey) => this.emit({ type: 'finding', finding, topicKey }),
      runbookUrl: (kind, { key, locks }) =>
        runbookUrlFor(
          { cluster, kind, locks },
          configs,
          this.locks.get(key)?.lock.annotations?.runbook,
        ),
    });
    this.questions = new Questions({
      request: (request) => this.output.requests.push(request),
      distrust: (sight, fault, message) => {
        this.fail(sight, fault, message);
        this.output.requests.push({ type: 'relist', source: sight.source });
      },
      answered: (lock) => {
        this.locks.reviewOne(lock, this.now);
      },
    });
    const { sights, nodes, questions, ledger } = this;
    const lock = (key: string) => this.locks.get(key)?.lock;
    this.leaks = new Leaks(nodes, ledger, context);
    this.expectations = new Expectations(configs, {
      context,
      sights,
      ledger,
      locks: () => this.locks,
    });
    this.stalls = new Stalls({
      context,
      nodes,
      ledger,
      lock,
      stalledAt: () => questions.stall?.at ?? null,
      countNodes: () =>
        [...this.locks.entries()].filter(
          ({ standing }) => standing.role === 'node' && standing.status !== 'dormant',
        ).length,
      ask: (question) => this.ask(question),
      review: (name) => this.locks.reviewOne(name, this.now),
    });
    this.locks = new LockTable({
      cluster,
      configs,
      isAwaited: (key) => this.expectations.has(key),
      context,
      sights,
      nodes,
      questions,
      ledger,
      lock,
      stalls: this.stalls,
      leaks: this.leaks,
      holders: new Holders((question, urgent) => this.ask(question, urgent)),
      serverOffsetMs: () => this.serverOffsetMs,
      emit: (change) => this.emit(change),
    });
    if (memory) this.restore(memory);
  }

  apply(input: Input): Output {
    const awakeUntil = 'since' in input ? input.since : input.at;
    for (; this.nextTickAt <= awakeUntil; this.nextTickAt += TICK_MS) this.tick(this.nextTickAt);
    // The ticks that a pause swallowed must not run: they would find every lock silent.
    this.nextTickAt = Math.max(this.nextTickAt, tickAfter(input.at));
    this.now = Math.max(this.now, input.at);
    this.handle(input);

    const { output } = this;
    this.output = { changes: [], requests: [] };
    return output;
  }

  private restore({ locks, findings, stalls }: Memory): void {
    for (const { topicKey, finding } of findings) this.ledger.restore(topicKey, finding);
    for (const lock of locks) this.locks.restore(lock, this.now);
    this.stalls.restore(findings, stalls, this.now);
    const topics = [LEAKS_TOPIC, ...this.sights.all.map(({ key }) => key)];
    const isWatched = (key: string) =>
      topics.includes(key) ||
      this.expectations.has(key) ||
      this.stalls.has(key) ||
      this.locks.get(key) !== undefined;
    this.ledger.closeUnless(isWatched, this.now);
    this.expectations.closeUnexpected(this.now);
    for (const sight of this.sights.all) this.announce(sight);
  }

  private handle(input: Input): void {
    switch (input.type) {
      case 'event':
        this.takeEvent(this.sights.covering(input.source), input.event, input.object);
        break;
      case 'listed':
        this.takeList(this.sights.covering(input.source), input);
        break;
      case 'watching':
        this.changeSight(this.sights.covering(input.source), (sight) => {
          sight.watch(this.now);
        });
        break;
      case 'failed':
        this.fail(this.sights.covering(input.source), input.fault, input.message);
        break;
      case 'paused':
        for (const each of this.sights.all) {
          this.changeSight(each, (sight) => {
            sight.pause(input.since, this.now);
          });
        }
        break;
      case 'probed':
        this.questions.probed(input.id, input.outcome, this.now);
        break;
      case 'read':
        this.questions.read(input.id, input.outcome, this.now);
        break;
      case 'answer':
        this.takeAnswer(input.answer);
        break;
      case 'unwatched':
        for (const key of input.keys) this.locks.unwatch(key, this.now);
        break;
      case 'found':
        this.takeFound(this.sights.covering(input.source), input.object);
        break;
      case 'dumped':
        this.locks.trustStamps(input.lock, this.now);
        break;
      case 'testimony': {
        const { options, ledger, locks } = this;
        const court = { ...options, ledger, locks, emit: (change: Change) => this.emit(change) };
        this.hearing = new Hearing(input.testimony, court);
        this.hearing.begin(this.now);
        break;
      }
      case 'ended':
        this.hearing?.conclude(this.now);
        break;
      case 'idle':
      case 'tick':
        break;
    }
  }

  private tick(at: number): void {
    this.now = at;
    for (const sight of this.sights.all) {
      const ended = sight.tick(at);
      if (ended) {
        this.questions.forget(sight);
        this.locks.resume(sight, ended.cutOffAt, at);
        this.announce(sight);
      }
      if (ended || sight.unreadableSince !== null) this.reviewSource(sight);
    }
    this.locks.tick(at);
    const { all } = this.sights;
    if (all.some(({ source, sees }) => source.resource === 'leases' && sees)) {
      this.stalls.tick(at);
      if (!all.some(({ state }) => state === 'connecting')) this.leaks.tick(at);
    }
    this.expectations.tick(at);
    this.questions.tick(at);
  }

  private takeEvent(sight: Sight, event: WatchEventType, raw: unknown): void {
    sight.heardAt = this.now;
    const object = this.parse(sight, raw);
    if (!object) return;

    const { resource } = sight.source;
    const { name } = object.metadata;
    if (resource === 'nodes') {
      if (event === 'DELETED') this.nodes.delete(name, this.now);
      else this.nodes.set(object);
      this.locks.reviewOne({ namespace: NODE_LEASE_NAMESPACE, name }, this.now);
    } else if (event === 'DELETED') {
      this.locks.remove(KIND_OF_RESOURCE[resource], object.metadata, this.receipt(sight));
    } else {
      this.locks.observe(KIND_OF_RESOURCE[resource], object, this.receipt(sight));
    }
  }

  private takeFound(sight: Sight, raw: unknown): void {
    const object = this.parse(sight, raw);
    const { resource } = sight.source;
    if (!object || resource === 'nodes') return;
    this.locks.observe(KIND_OF_RESOURCE[resource], object, this.receipt(sight, false));
  }

  private takeList(sight: Sight, listing: Extract<Input, { type: 'listed' }>): void {
    const { objects: raw, serverTime, partial = false } = listing;
    if (serverTime !== null) this.compareClocks(sight, serverTime);
    const objects = raw.flatMap((each) => this.parse(sight, each) ?? []);
    const { resource } = sight.source;
    if (resource === 'nodes') {
      this.nodes.replace(objects);
    } else {
      const [kind, receipt] = [KIND_OF_RESOURCE[resource], this.receipt(sight, false)];
      if (!partial) {
        this.locks.removeUnlisted(kind, sight, objects, receipt);
        this.expectations.noteWholeList(sight);
      }
      for (const object of objects) this.locks.observe(kind, object, receipt);
    }
    if (resource === 'leases' && !sight.listed)
      this.ask({ about: 'events', namespace: sight.source.namespace });
    sight.listed = true;
    this.locks.reviewAll(this.now);
  }

  private compareClocks({ listed, lastBlind }: Sight, serverTime: number): void {
    const offsetMs = serverTime + SECOND_MS / 2 - this.now;
    // A pause that the API server did not live through was a step of our wall clock.
    const pausedMs = listed && lastBlind?.reason === 'paused' ? this.now - lastBlind.start : 0;
    const stepMs = Math.min(this.serverOffsetMs - offsetMs, pausedMs);
    if (stepMs >= LEAST_SERVER_OFFSET_MS)
      for (const { lock } of this.locks.entries()) lock.tenure?.skip(stepMs, this.now);
    this.serverOffsetMs = Math.abs(offsetMs) < LEAST_SERVER_OFFSET_MS ? 0 : offsetMs;
  }

  private takeAnswer(answer: Answer): void {
    switch (answer.about) {
      case 'holder':
        this.locks.learn(answer.key, answer.facts, this.now);
        break;
      case 'events':
        for (const { key, event } of answer.events) {
          if (Date.parse(event.at) < this.options.startedAt + this.serverOffsetMs)
            this.locks.get(key)?.lock.noteEarlierEvent(event);
        }
        break;
      case 'readiness':
        this.stalls.learn({ readiness: answer.readiness });
        break;
      case 'webhooks':
        this.stalls.learn({ webhooks: answer.webhooks });
    }
  }

  private ask(question: Question, urgent = true): void {
    this.output.requests.push({ type: 'ask', question, urgent });
  }

  private parse(sight: Sight, raw: unknown): KubeObject | null {
    const object = parseObject(raw);
    const { namespace } = sight.source;
    if (object && (namespace === null || namespace === object.metadata.namespace)) return object;
    sight.skippedObjects += 1;
    this.emit({ type: 'source', source: sight.source });
    return null;
  }

  private receipt(sight: Sight, observed = sight.sees): Receipt {
    const notBefore = observed ? sight.seenUntil : (sight.lastBlind?.start ?? -Infinity);
    return { at: this.now, observed, notBefore, serverOffsetMs: this.serverOffsetMs };
  }

  private fail(sight: Sight, fault: SourceFault, message: string): void {
    this.changeSight(sight, () => {
      sight.fail(fault, message, this.now);
    });
  }

  private changeSight(sight: Sight, change: (sight: Sight) => void): void {
    const { sees, state, message, lastBlind } = sight;
    change(sight);
    if (state !== sight.state || message !== sight.message || lastBlind !== sight.lastBlind) {
      this.announce(sight);
    }
    if (sees === sight.sees && (state !== 'connecting' || state === sight.state)) return;
    this.questions.forget(sight);
    this.locks.reviewAll(this.now);
  }

  private announce({ source, lastBlind }: Sight): void {
    this.emit({ type: 'source', source });
    if (lastBlind)
      this.emit({ type: 'blind', scope: source, period: presentBlindPeriod(lastBlind) });
  }

  private reviewSource(sight: Sight): void {
    const outage = this.sights.all
      .filter(({ source, state }) => source.resource === 'leases' && state !== 'forbidden')
      .map((each) => this.ledger.find(each.key, 'blind'))
      .find((finding) => finding?.parentId === null);
    const isOwn = outage === this.ledger.find(sight.key, 'blind');
    const subject = {
      sight,
      now: this.now,
      context: this.options.context,
      outageFindingId: outage && !isOwn ? outage.id : null,
    };
    this.ledger.review(SOURCE_RULES, subject, { key: sight.key, locks: [] }, this.now);
  }

  private emit(change: Change): void {
    this.hearing?.note(change);
    this.output.changes.push(change);
  }
}

function tickAfter(at: number): number {
  return (Math.floor(at / TICK_MS) + 1) * TICK_MS;
}
