// The kinds of litter that mangled paths leave inside a project. Each is recognised by its name.
import type { Dirent } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { homeFolder } from '../../host/environment.ts';
import { exists } from '../../host/file-system.ts';
import { childOf, type Place, toWindowsPath } from '../../paths/drive-map.ts';
import { readDrivePath } from '../../paths/spellings.ts';
import { normalizeOnDrive, sameName } from '../../paths/windows-path.ts';
import type { KindMatch } from '../kinds/detector.ts';
import { holdsOnlyLfsHooks, LFS_EVIDENCE } from '../kinds/null-device.ts';
import type { Machine } from '../machine.ts';
import { flattenedPathReader } from './flattened-path.ts';

/** The folder is a function because few entries need it, and a project has very many. */
type Judge = (entry: Dirent, folder: () => Place, machine: Machine) => KindMatch | undefined;

export function projectJudge(
  machine: Machine,
  project: Place,
): (entry: Dirent, folder: () => Place) => KindMatch | undefined {
  const homes = [homeFolder(machine), machine.env.USERPROFILE].flatMap((home) => folderNamedBy(machine, home) ?? []);
  const flattenedPath = flattenedPathReader(machine, [project.path, ...homes]);
  return (entry, folder) =>
    reservedName(entry, folder, machine) ??
    lfsHooks(entry, folder, machine) ??
    colonStandIn(entry, folder, machine) ??
    flattenedPath(entry.name) ??
    pathList(entry, folder, machine) ??
    unexpandedVariable(entry, folder, machine);
}

const reservedName: Judge = (entry) => {
  if (!/^nul$/i.test(entry.name) || entry.isDirectory()) return undefined;
  const evidence = ['nul is a device only to cmd and Windows programs; in Git Bash, >nul makes a file'];
  return { kind: 'reserved-name', confidence: 'high', evidence, intendedPath: null };
};

const lfsHooks: Judge = (entry, folder, { files }) => {
  if (!/^null$/i.test(entry.name) || !entry.isDirectory() || !sameName(basename(folder().hostPath), 'dev'))
    return undefined;
  if (!holdsOnlyLfsHooks(files, childOf(folder(), entry.name).hostPath)) return undefined;
  return { kind: 'null-device', confidence: 'high', evidence: [LFS_EVIDENCE], intendedPath: null };
};

/** MSYS stores what Windows forbids in a name as private-use characters: U+F03A is `:`, and U+F05C is `\`. */
const colonStandIn: Judge = ({ name }) => {
  const [, letter, rest = ''] = /^([a-z])\uf03a((?:\uf05c.*)?)$/i.exec(name) ?? [];
  if (!letter) return undefined;
  const evidence = [
    `its name is ${letter}: with MSYS's stand-in for the colon, so an absolute path was taken as relative`,
  ];
  return {
    kind: 'flattened-path',
    confidence: 'high',
    evidence,
    intendedPath: normalizeOnDrive(letter, rest.replaceAll('\uf05c', '\\')),
  };
};

const pathList: Judge = (entry, folder, { files }) => {
  if (!/.;[A-Z]$/.test(entry.name) || !entry.isDirectory()) return undefined;
  const intended = childOf(folder(), entry.name.slice(0, -2));
  const evidence = ['Git Bash rewrote an argument such as ./data:/app as a list of paths'];
  if (exists(files, intended.hostPath)) evidence.push(`${intended.path} also exists`);
  return { kind: 'path-list', confidence: 'high', evidence, intendedPath: intended.path };
};

// A `$name` is matched only for a few variables, since frameworks name real folders that way.
const VARIABLE = /^(?:~|%([A-Za-z_][\w()]+)%|\$(?:env[:\uf03a])?(HOME|USERPROFILE|(?:LOCAL)?APPDATA|TE?MP))$/;
const WINDOWS_VARIABLES =
  /^(ALLUSERSPROFILE|(LOCAL)?APPDATA|HOME(DRIVE|PATH)?|ProgramData|ProgramFiles|PUBLIC|System(Drive|Root)|TE?MP|USERPROFILE|windir)$/i;

const unexpandedVariable: Judge = (entry, _folder, machine) => {
  const match = entry.isDirectory() && VARIABLE.exec(entry.name);
  if (!match) return undefined;
  const variable = match[1] ?? match[2];
  const value = variable
    ? Object.entries(machine.env).find(([name]) => sameName(name, variable))?.[1]
    : homeFolder(machine);
  return {
    kind: 'unexpanded-variable',
    confidence: !variable || WINDOWS_VARIABLES.test(variable) ? 'high' : 'low',
    evidence: [`a program took ${entry.name} as a name instead of expanding it`],
    intendedPath: folderNamedBy(machine, value) ?? null,
  };
};

/** A variable's value as reports spell paths, if it is an absolute one. */
function folderNamedBy({ drives }: Machine, value = ''): string | undefined {
  if (isAbsolute(value)) return toWindowsPath(drives, value) ?? value;
  return readDrivePath(value)?.path;
}
