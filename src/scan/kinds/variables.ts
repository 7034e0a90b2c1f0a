// The folders that environment variables name, spelled as reports spell paths.
import { isAbsolute } from 'node:path';
import { homeFolder } from '../../host/environment.ts';
import { toWindowsPath } from '../../paths/drive-map.ts';
import { readDrivePath } from '../../paths/spellings.ts';
import { sameName } from '../../paths/windows-path.ts';
import type { Machine } from '../machine.ts';

/** Undefined unless the variable holds an absolute path. */
export function folderInVariable(machine: Machine, variable: string): string | undefined {
  const [, value] = Object.entries(machine.env).find(([name]) => sameName(name, variable)) ?? [];
  return folderNamedBy(machine, value);
}

/** Git Bash's own `/tmp`, if that lies on a drive. */
export function tempPath(machine: Machine): string | undefined {
  const temp = folderInVariable(machine, 'TEMP');
  return temp && readDrivePath(temp)?.path;
}

export function homePath(machine: Machine): string | undefined {
  return folderNamedBy(machine, homeFolder(machine));
}

/** Under WSL, a user has one on each side. */
export function homePaths(machine: Machine): string[] {
  return [homePath(machine), folderInVariable(machine, 'USERPROFILE')].filter((path) => path !== undefined);
}

function folderNamedBy({ drives }: Machine, value = ''): string | undefined {
  // Under a mount root a Windows spelling is no host path, and would be taken from the current folder.
  return isAbsolute(value) ? (toWindowsPath(drives, value) ?? value) : readDrivePath(value)?.path;
}
