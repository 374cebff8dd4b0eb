import { Journal } from '@/lib/engine/journal';
import type { LockTable } from '@/lib/engine/lock-table';
import type { Change } from '@/lib/engine/messages';
import type { Ledger } from '@/lib/findings/ledger';
import { groupBy } from '@/lib/model/group-by';
import { lockKey } from '@/lib/model/names';
import type { FindingKind } from '@/lib/model/vocabulary';
import { Docket } from './docket';
import { tellRefusals } from './stories/lock-forbidden';
import { tellStrayWork } from './stories/work-outside-leadership';
import type { Testimony } from './testimony';
import { weighSetbacks } from './weigh-setbacks';
import { weighTerms } from './weigh-terms';

const ABOUT_SILENCE: FindingKind[] = ['renewal-late', 'leaderless', 'node-heartbeat-lost'];

interface Court {
  cluster: string;
  context: string | null;
  ledger: Ledger;
  locks: LockTable;
  emit: (change: Change) => void;
}

/** Follows a replay, and at its end sets what the logs say against what the locks' writes showed. */
export class Hearing {
  private readonly journal = new Journal();
  private readonly docket: Docket;

  constructor(
    private readonly testimony: Testimony,
    private readonly court: Court,
  ) {
    this.docket = new Docket(court.ledger, court.emit);
  }

  /** A lock's history must begin with the files, and not when what a log says of it is weighed. */
  begin(now: number): void {
    for (const mention of this.testimony.mentions) this.court.locks.mention(mention, 0, now);
  }

  note(change: Change): void {
    if (change.type === 'finding') this.docket.note(change.finding, change.topicKey);
    else this.journal.note(change);
  }

  conclude(now: number): void {
    const { docket } = this;
    const { context } = this.court;
    const { remarks, refusals, setbacks, strayWork } = this.testimony;
    this.addLocksAndTerms(now);
    for (const { key, evidence, ...span } of remarks) {
      for (const { id, kind } of docket.about(key, span))
        if (ABOUT_SILENCE.includes(kind)) docket.addEvidence(id, [evidence]);
    }
    for (const own of groupBy(refusals, ({ lock }) => lockKey(lock)).values())
      docket.file(tellRefusals(own, context));
    weighSetbacks(setbacks, { docket, context, now });
    for (const work of strayWork) docket.file(tellStrayWork(work, context));
  }

  private addLocksAndTerms(now: number): void {
    const { cluster, locks, emit } = this.court;
    const watchedOf = groupBy(this.journal.terms, lockKey);
    const loggedOf = groupBy(this.testimony.terms, ({ lock }) => lockKey(lock));
    for (const mention of this.testimony.mentions) {
      const key = lockKey(mention.lock);
      const watched = watchedOf.get(key) ?? [];
      const terms = weighTerms(loggedOf.get(key) ?? [], watched, cluster);
      const starts = new Set([...watched, ...terms].map(({ start }) => start));
      const changes = Math.max(0, starts.size - Math.max(1, watched.length));
      locks.mention({ ...mention, unseen: [] }, changes, now);
      for (const term of terms) emit({ type: 'term', term });
    }
  }
}
