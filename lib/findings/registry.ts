import type { LockSubject, Rule, SourceSubject } from './rule';
import { blind } from './rules/blind';
import { leaderless } from './rules/leaderless';
import { nodeHeartbeatLost } from './rules/node-heartbeat-lost';
import { renewalLate } from './rules/renewal-late';

/** A rule comes before any rule whose findings it can explain. */
export const LOCK_RULES: Rule<LockSubject>[] = [leaderless, renewalLate, nodeHeartbeatLost];

export const SOURCE_RULES: Rule<SourceSubject>[] = [blind];
