import { isOnDrive, type Place } from '../paths/drive-map.ts';
import { spell } from '../paths/spellings.ts';
import { quoteForAnyShell } from '../shell/paste-quote.ts';

/** A place as an argument. Forward slashes survive both shells, unless a name itself holds a backslash. */
export function pathArgument(place: Place): string {
  const nameHoldsBackslash = place.hostPath.startsWith('/') && place.hostPath.includes('\\');
  return isOnDrive(place) && !nameHoldsBackslash ? spell(place.path, 'slash') : place.hostPath;
}

/** A command that can be pasted into Bash or PowerShell, or undefined if an argument has no spelling that both read. */
export function commandLine(...args: string[]): string | undefined {
  const words = args.map((arg) => (/^--[a-z-]+$/.test(arg) ? arg : quoteForAnyShell(arg)));
  return words.includes(undefined) ? undefined : ['drive-litter', ...words].join(' ');
}
