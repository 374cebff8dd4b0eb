import { FindingList } from '../findings/finding-list';
import { AppLink } from '../ui/app-link';
import { useFindingsInScope } from './use-verdict';

const MOST_SHOWN = 4;

/** The worst few that nothing else explains. Advice waits on the Findings screen. */
export function OpenFindings() {
  const findings = useFindingsInScope().filter(
    ({ parentId, severity }) => parentId === null && severity !== 'advice',
  );
  return (
    <section aria-label="Open findings" className="overflow-hidden card">
      {findings.length === 0 && (
        <p className="flex flex-wrap justify-between gap-x-4 px-4 py-2.5 text-muted">
          No open warning or critical finding.
          <AppLink to="/findings" className="link">
            Earlier findings
          </AppLink>
        </p>
      )}
      <FindingList findings={findings.slice(0, MOST_SHOWN)} />
      {findings.length > MOST_SHOWN && (
        <AppLink to="/findings" query={{ state: 'open' }} className="block border-t px-4 py-2 link">
          All open findings
        </AppLink>
      )}
    </section>
  );
}
