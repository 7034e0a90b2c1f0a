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

/** cmd.exe takes 8,191 characters, and npm starts a command through it. */
const LONGEST_PATH_LIST = 6000;

/** As few commands as can take all of the paths, and a comment if some path has no spelling for them. */
export function commandLines(verb: readonly string[], paths: readonly string[], options: readonly string[]): string[] {
  const spellable = paths.filter((path) => commandLine(path, ...options));
  const batches: string[][] = [];
  let room = 0;
  for (const path of spellable) {
    if (path.length + 3 > room) {
      batches.push([]);
      room = LONGEST_PATH_LIST;
    }
    batches.at(-1)?.push(path);
    room -= path.length + 3;
  }
  return [
    ...batches.flatMap((batch) => commandLine(...verb, ...batch, ...options) ?? []),
    ...(spellable.length < paths.length
      ? ['# A path that cannot be pasted into a shell is left out: see --json.']
      : []),
  ];
}
