// Bash drops the backslashes of an unquoted `C:\Users\me\r\wt`, which leaves `Usersmerwt` or `CUsersmerwt`.
import { locate } from '../../host/locate.ts';
import { isOnDrive, type Place, pathBelow } from '../../paths/drive-map.ts';
import { readDrivePath } from '../../paths/spellings.ts';
import { letterOf, normalizeOnDrive, onDrive, sameName, segmentsOf } from '../../paths/windows-path.ts';
import type { Machine } from '../machine.ts';
import { type KindDefinition, type NameMatch, type ProjectRule, stray } from './detector.ts';
import { homePaths, tempPath } from './variables.ts';

/** Claude Code notes its shell's folder in `/tmp/claude-0a1f-cwd`, and some versions lose the slashes. */
const CWD_NOTE = /(?<=te?mp)claude-[\da-f]{4}-cwd$/i;
const CWD_NOTE_CAUSE =
  "Claude Code meant this note of its shell's folder for the temp folder, and the slashes were dropped";

/** C:\Windows has `Help` and `Temp`, so `WindowsHelper` and `WindowsTemplate` spell a path and the rest of a word. */
const WORD_ENDING = /^(?:e[dr]|or|ing|ful|ation|ment|late|orary|ory|e)?s?(?![a-z\d])/;

export const flattenedPath: KindDefinition = {
  label: 'flattened path',
  inProject: createRule,
  origin: (name) =>
    CWD_NOTE.test(name) ? { by: 'side-effect', reason: CWD_NOTE_CAUSE } : { by: 'path', typedAs: /\b[a-z]:[/\\]/i },
};

/** One way to put the backslashes back: a folder, and the rest of the name. */
interface Split {
  folder: string;
  rest: string;
}

/** How a name may start. The colon survives, as itself or as MSYS's stand-in, when an MSYS program makes the file. */
type Start = 'colon' | 'letter' | 'none';

function createRule(machine: Machine, project: Place): ProjectRule {
  // Paths into these are so likely that they count even where the drive cannot be seen.
  const origins = [project.path, ...homePaths(machine)].flatMap((path) => readDrivePath(path)?.path ?? []);
  const extend = folderFollower(machine);
  const mayMatch = startPattern(machine, project, origins);

  function judgeAs(start: Start, letter: string, text: string): NameMatch | undefined {
    const root = onDrive(letter);
    const known = origins.flatMap((folder) => {
      const flat = segmentsOf(folder).join('');
      const fits = letterOf(folder) === letter && flat && sameName(text.slice(0, flat.length), flat);
      return fits ? { folder, rest: text.slice(flat.length) } : [];
    });
    // Without its letter, a path lands in the project only if it was for the project's own drive.
    const isOpen = start !== 'none' || (isOnDrive(project) && letter === letterOf(project.path));
    const best = deepest([...known, ...(isOpen || known.length > 0 ? [{ folder: root, rest: text }] : [])].map(extend));
    const confidence = best && confidenceOf(start, text, best, known);
    if (!best || !confidence) return undefined;

    const evidence = [
      `its name starts with ${best.folder} without the backslashes, which Bash drops unless they are quoted`,
    ];
    if (!best.rest || !locate(machine, root)) return stray(confidence, ...evidence);
    evidence.push('the rest of the intended path is worked out from the folders that exist');
    return { confidence, evidence, intendedPath: pathBelow(best.folder, best.rest) };
  }

  function judgeByFolders(name: string): NameMatch | undefined {
    if (!mayMatch.test(name)) return undefined;
    const letter = name.charAt(0).toUpperCase();
    if (/^.[:\uf03a]/.test(name)) return judgeAs('colon', letter, name.slice(2));
    const letters = new Set([project.path, ...origins].filter((path) => isOnDrive({ path })).map(letterOf));
    return (
      judgeAs('letter', letter, name.slice(1)) ?? [...letters].map((each) => judgeAs('none', each, name)).find(Boolean)
    );
  }

  return {
    names: new RegExp(`${mayMatch.source}|-cwd$`, 'i'),
    judge: ({ name }) => judgeStandIns(name) ?? judgeByFolders(name) ?? judgeCwdNote(machine, name),
  };
}

/** Undefined for a name that is more likely an ordinary one. */
function confidenceOf(start: Start, text: string, best: Split, known: Split[]): NameMatch['confidence'] | undefined {
  const depth = depthOf(best);
  if (start === 'colon') return depth > 0 ? 'high' : undefined;
  // A one-folder path such as D:\app is an ordinary word, and `application` is not litter.
  if (depth < 2) return undefined;
  const isExact = ({ folder }: Split): boolean => text.startsWith(segmentsOf(folder).join(''));
  // With a home of C:\Users\me, `UsersMenu.tsx` matches in all but case.
  const isConvincing = (origin: Split): boolean => start === 'letter' || isExact(origin) || depth > depthOf(origin);
  if (known.some((origin) => depthOf(origin) > 1 && isConvincing(origin))) return 'high';

  // `UsersPublicProfile.tsx`, `CWindowsTempFile.cpp` and `devtools.js` spell two folders by chance.
  if (depth === 2 && (!/^[a-z\d]/.test(best.rest) || WORD_ENDING.test(best.rest))) return undefined;
  if (start === 'none') return isExact(best) ? 'low' : undefined;
  return /^[A-Z]/.test(best.rest) || (depth === 2 && text === text.toLowerCase()) ? 'low' : 'high';
}

function depthOf({ folder }: Split): number {
  return segmentsOf(folder).length;
}

/** The split with the most existing folders wins, and of those the one that explains most of the name. */
function deepest(splits: Split[]): Split | undefined {
  return splits.toSorted((left, right) => depthOf(right) - depthOf(left) || left.rest.length - right.rest.length)[0];
}

/** Rules out nearly every name at once: it must start with an origin, or with a folder at the root of its drive. */
function startPattern({ mounted }: Machine, project: Place, origins: string[]): RegExp {
  const anyOf = (texts: string[]): string =>
    texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|') || '(?!)';
  const starts = mounted.map(({ letter, entries }) => {
    // A folder such as D:\d would let through every name with a d.
    const tops = entries.flatMap((entry) => (entry.isFile() || entry.name.length === 1 ? [] : entry.name));
    return `${letter}${project.path.startsWith(onDrive(letter)) ? '?' : ''}(?:${anyOf(tops)})`;
  });
  const flats = origins.map((origin) => segmentsOf(origin).join('')).filter(Boolean);
  return new RegExp(`^(?:[a-z][:\uf03a]|[a-z]?(?:${anyOf(flats)})|${starts.join('|') || '(?!)'})`, 'i');
}

/** Carries a split on through the folders that exist, as far as they go. Each is listed once. */
function folderFollower(machine: Machine): (split: Split) => Split {
  const listings = new Map<string, Map<string, string>>();

  function list(folder: string): Map<string, string> {
    try {
      const hostPath = locate(machine, folder);
      const entries = hostPath ? machine.files.readdirSync(hostPath, { withFileTypes: true }) : [];
      return new Map(entries.filter((entry) => entry.isDirectory()).map(({ name }) => [name.toLowerCase(), name]));
    } catch {
      // A folder that is missing or closed to this user gives nothing further.
      return new Map();
    }
  }

  return function extend(split): Split {
    const { folder, rest } = split;
    const listing = listings.get(folder) ?? list(folder);
    listings.set(folder, listing);
    const splits = [split];
    for (let length = 1; length < rest.length; length++) {
      const name = listing.get(rest.slice(0, length).toLowerCase());
      if (name) splits.push(extend({ folder: pathBelow(folder, name), rest: rest.slice(length) }));
    }
    return deepest(splits) ?? split;
  };
}

/** MSYS stores what Windows forbids in a name as private-use characters: U+F03A is `:`, and U+F05C is `\`. */
function judgeStandIns(name: string): NameMatch | undefined {
  const [, letter, rest = ''] = /^([a-z])\uf03a((?:\uf05c.*)?)$/i.exec(name) ?? [];
  if (!letter) return undefined;
  const evidence = [
    `its name is ${letter}: with MSYS's stand-in for the colon, so an absolute path was taken as relative`,
  ];
  return { confidence: 'high', evidence, intendedPath: normalizeOnDrive(letter, rest.replaceAll('\uf05c', '\\')) };
}

function judgeCwdNote(machine: Machine, name: string): NameMatch | undefined {
  const [note] = CWD_NOTE.exec(name) ?? [];
  if (!note) return undefined;
  const temp = tempPath(machine);
  return {
    confidence: 'high',
    evidence: [CWD_NOTE_CAUSE],
    intendedPath: temp ? pathBelow(temp, note) : null,
    isThrowaway: true,
  };
}
