// Bash drops the backslashes of an unquoted `C:\Users\me\r\wt`, which leaves `Usersmerwt` or `CUsersmerwt`.
import { namesIn } from '../../host/file-system.ts';
import { locate } from '../../host/locate.ts';
import { childOf, type Place } from '../../paths/drive-map.ts';
import { readDrivePath } from '../../paths/spellings.ts';
import { letterOf, sameName, segmentsOf } from '../../paths/windows-path.ts';
import type { KindMatch } from '../kinds/detector.ts';
import type { Machine } from '../machine.ts';

/** Recognises names that start with the flattened form of one of `origins`. */
export function flattenedPathReader(machine: Machine, origins: string[]): (name: string) => KindMatch | undefined {
  const prefixes = origins
    .flatMap((origin) => {
      const path = readDrivePath(origin)?.path;
      const segments = path ? segmentsOf(path) : [];
      if (!path || segments.length === 0) return [];
      const letter = letterOf(path);
      // The colon survives, as itself or as MSYS's stand-in, when an MSYS program makes the file.
      const withColon = [`${letter}\uf03a`, `${letter}:`];
      // Without it a one-folder path such as D:\app is an ordinary word, and `application` is not litter.
      const starts = segments.length > 1 ? [...withColon, letter, ''] : withColon;
      return starts.map((start) => ({ path, text: start + segments.join(''), hasDrive: start !== '' }));
    })
    .toSorted((left, right) => right.text.length - left.text.length);

  return (name) => {
    const prefix = prefixes.find(
      ({ text }) => name.length >= text.length && sameName(name.slice(0, text.length), text),
    );
    if (!prefix) return undefined;
    const { path, text, hasDrive } = prefix;
    const hostPath = locate(machine, path);
    const rest = name.slice(text.length);
    const guess = hostPath && rest ? guessPath(machine, { path, hostPath }, rest).path : null;
    // With a home of C:\Users\me, `UsersMenu.tsx` matches in all but case.
    const passesThroughFolder = guess !== null && segmentsOf(guess).length > segmentsOf(path).length + 1;
    if (!hasDrive && !name.startsWith(text) && !passesThroughFolder) return undefined;

    const evidence = [`its name starts with ${path} without the backslashes, which Bash drops unless they are quoted`];
    if (guess) evidence.push('the rest of the intended path is worked out from the folders that exist');
    return { kind: 'flattened-path', confidence: 'high', evidence, intendedPath: guess };
  };
}

/** Puts the backslashes back where existing folders show that they were. What is left is one name. */
function guessPath(machine: Machine, folder: Place, rest: string): Place {
  const [next] = namesIn(machine.files, folder.hostPath)
    .filter((name) => name.length < rest.length && rest.toLowerCase().startsWith(name.toLowerCase()))
    .filter((name) => machine.files.lstatSync(childOf(folder, name).hostPath).isDirectory())
    .toSorted((left, right) => right.length - left.length);
  return next ? guessPath(machine, childOf(folder, next), rest.slice(next.length)) : childOf(folder, rest);
}
