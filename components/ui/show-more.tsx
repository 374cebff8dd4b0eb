import { MAX_PAGE_SIZE } from '@/lib/model/vocabulary';

interface Props {
  shown: number;
  total: number;
  onLimit: (limit: number) => void;
}

export function ShowMore({ shown, total, onLimit }: Props) {
  if (shown >= total) return null;
  return (
    <p className="flex flex-wrap items-center justify-center gap-3 border-t p-2 text-muted">
      Showing {shown.toLocaleString('en')} of {total.toLocaleString('en')}.
      {shown < MAX_PAGE_SIZE ? (
        <button
          type="button"
          className="control text-ink"
          onClick={() => onLimit(Math.min(2 * shown, MAX_PAGE_SIZE))}
        >
          Show more
        </button>
      ) : (
        ' Search or filter to find the rest.'
      )}
    </p>
  );
}
