import { Check, Copy } from 'lucide-react';
import { useCopyOrSelect } from '../ui/use-copy';

export function CopyRow({ title, note, text }: { title: string; note: string; text: string }) {
  const [code, copied, copyOrSelect] = useCopyOrSelect();
  const Icon = copied ? Check : Copy;
  return (
    <div className="space-y-1 p-3">
      <button
        type="button"
        className="flex h-6 items-center gap-1.5 font-medium link"
        onClick={() => void copyOrSelect()}
      >
        <Icon aria-hidden className="size-4" />
        {copied ? 'Copied' : title}
      </button>
      <p className="text-xs text-muted">{note}</p>
      <code
        ref={code}
        className="block rounded-md bg-raised px-2 py-1 font-mono text-xs wrap-anywhere select-all"
      >
        {text}
      </code>
    </div>
  );
}
