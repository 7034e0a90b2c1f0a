// The kinds of litter that mangled paths leave inside a project. Each is recognised by its name.
import type { Dirent } from 'node:fs';
import { basename, dirname } from 'node:path';
import { homeFolder } from '../host/environment.ts';
import { exists } from '../host/file-system.ts';
import { childOf, type Place, placeOf } from '../paths/drive-map.ts';
import { readDrivePath } from '../paths/spellings.ts';
import { onDrive } from '../paths/windows-path.ts';
import type { Verdict } from './detectors/detector.ts';
import { holdsOnlyLfsHooks, LFS_EVIDENCE } from './detectors/null-device.ts';
import { flattenedPathReader } from './flattened-path.ts';
import type { Machine } from './machine.ts';

/** Judges one entry of a folder in the project. */
export type EntryJudge = (entry: Dirent, folder: () => Place) => Verdict | undefined;

const WINDOWS_VARIABLES =
  /^(ALLUSERSPROFILE|(LOCAL)?APPDATA|HOME(DRIVE|PATH)?|ProgramData|ProgramFiles|PUBLIC|System(Drive|Root)|TE?MP|USERPROFILE|windir)$/i;

export function projectJudge(machine: Machine, project: Place): EntryJudge {
  const home = namedPath(machine, homeFolder(machine));
  const unflatten = flattenedPathReader(machine, [
    project.path,
    home,
    namedPath(machine, machine.env.USERPROFILE ?? home),
  ]);

  const judges: EntryJudge[] = [
    (entry) => {
      if (entry.name.toLowerCase() !== 'nul' || entry.isDirectory()) return undefined;
      const evidence = ['nul is a device only to cmd and Windows programs; in Git Bash, >nul makes a file'];
      return { kind: 'reserved-name', confidence: 'high', evidence, intendedPath: null };
    },

    (entry, folder) => {
      if (entry.name.toLowerCase() !== 'null' || !entry.isDirectory()) return undefined;
      const { hostPath } = childOf(folder(), entry.name);
      if (basename(dirname(hostPath)).toLowerCase() !== 'dev' || !holdsOnlyLfsHooks(machine.files, hostPath))
        return undefined;
      return { kind: 'null-device', confidence: 'high', evidence: [LFS_EVIDENCE], intendedPath: null };
    },

    ({ name }) => {
      // MSYS stores the characters that Windows forbids in a name as private-use ones: U+F03A is `:`, U+F05C is `\`.
      const [, letter, rest = ''] = /^([a-z])\uf03a((?:\uf05c.*)?)$/i.exec(name) ?? [];
      if (!letter) return undefined;
      const intendedPath = readDrivePath(onDrive(letter, ...rest.split('\uf05c')))?.path ?? null;
      const evidence = [
        `its name is ${letter}: with MSYS's stand-in for the colon, so an absolute path was taken as relative`,
      ];
      return { kind: 'flattened-path', confidence: 'high', evidence, intendedPath };
    },

    ({ name }) => unflatten(name),

    (entry, folder) => {
      const [, source] = /^(.+);[A-Z]$/.exec(entry.name) ?? [];
      if (!source || !entry.isDirectory()) return undefined;
      const intended = childOf(folder(), source);
      const evidence = ['Git Bash rewrote an argument such as ./data:/app as a list of paths'];
      if (exists(machine.files, intended.hostPath)) evidence.push(`${intended.path} also exists`);
      return { kind: 'path-list', confidence: 'high', evidence, intendedPath: intended.path };
    },

    (entry) => {
      const [, variable] =
        /^%([a-z_][\w()]+)%$/i.exec(entry.name) ??
        /^\$(?:env[:\uf03a])?(HOME|USERPROFILE|(?:LOCAL)?APPDATA|TE?MP)$/.exec(entry.name) ??
        [];
      if (!entry.isDirectory() || (!variable && entry.name !== '~')) return undefined;
      const value = variable ? valueOf(machine, variable) : home;
      return {
        kind: 'unexpanded-variable',
        confidence: !variable || WINDOWS_VARIABLES.test(variable) ? 'high' : 'low',
        evidence: [`a program took ${entry.name} as a name instead of expanding it`],
        intendedPath: value ?? null,
      };
    },
  ];

  return (entry, folder) => {
    for (const judge of judges) {
      const verdict = judge(entry, folder);
      if (verdict) return verdict;
    }
    return undefined;
  };
}

/** The Windows spelling of a path from the environment, if it has one. */
function namedPath({ drives }: Machine, text: string): string {
  return (
    (/^[a-z]:/i.test(text) && !drives.some(({ hostRoot }) => text.startsWith(hostRoot)) && readDrivePath(text)?.path) ||
    placeOf(drives, text).path
  );
}

/** The folder that a variable names, if it names one. */
function valueOf(machine: Machine, variable: string): string | undefined {
  const [, value] = Object.entries(machine.env).find(([name]) => name.toLowerCase() === variable.toLowerCase()) ?? [];
  return value && /^([a-z]:|\/)/i.test(value) ? namedPath(machine, value) : undefined;
}
