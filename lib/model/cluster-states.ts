/** Worst first. A cluster that we cannot see may hide anything, so it comes before a warning. */
export const CLUSTER_STATES = ['critical', 'unknown', 'warning', 'neutral', 'ok'] as const;
