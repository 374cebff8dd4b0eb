import { Download } from 'lucide-react';

export function DownloadLink({
  href,
  name,
  children,
}: {
  href: string;
  name?: string;
  children: string;
}) {
  return (
    <a href={href} download={name ?? true} className="flex h-8 items-center gap-1 link">
      <Download aria-hidden className="size-3.5" />
      {children}
    </a>
  );
}
