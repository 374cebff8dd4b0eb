import { Moon, Sun, SunMoon } from 'lucide-react';
import { Segmented } from '../ui/choices';
import { useDisplayParams, ZONES } from '../url/params';

const ZONE_NAMES = { utc: 'UTC', local: 'Local' };

const THEME_CYCLE = {
  system: { icon: SunMoon, next: 'light' },
  light: { icon: Sun, next: 'dark' },
  dark: { icon: Moon, next: 'system' },
} as const;

export function DisplayControls() {
  const [{ tz, theme }, setDisplay] = useDisplayParams();
  const { icon: Icon, next } = THEME_CYCLE[theme];
  const label = `Theme: ${theme}. Switch to ${next}`;
  return (
    <>
      <Segmented
        label="Time zone"
        values={ZONES}
        value={tz}
        describe={(zone) => ZONE_NAMES[zone]}
        onChange={(zone) => void setDisplay({ tz: zone })}
      />
      <button
        type="button"
        aria-label={label}
        title={label}
        className="rounded-md p-2 text-muted hover:bg-raised hover:text-ink"
        onClick={() => void setDisplay({ theme: next })}
      >
        <Icon aria-hidden className="size-4" />
      </button>
    </>
  );
}
