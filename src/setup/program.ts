// The copies of drive-litter that a hook can be set to start.
import { isAbsolute, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DEPENDENCY_SCRIPT } from '../agents/hook-command.ts';
import { diskReader, exists, targetIdentityOf } from '../host/file-system.ts';
import { parseObject } from '../json/plain.ts';
import { readTextFile } from '../host/text-file.ts';
import { ancestry } from '../paths/drive-map.ts';

/** The entry bundle, which lies beside the one that is running. */
export function ownScript(): string {
  return fileURLToPath(new URL('drive-litter.cjs', import.meta.url)).replaceAll(sep, '/');
}

export function listsDependency(project: string): boolean {
  const { dependencies, devDependencies } = parseObject(readTextFile(join(project, 'package.json')).text) ?? {};
  return [dependencies, devDependencies].some((list) => 'drive-litter' in Object(list));
}

export function runsFromDependency(project: string): boolean {
  const dependency = installedDependency(project);
  return dependency !== undefined && isSameFile(dependency, ownScript());
}

export function isSameFile(path: string, ours: string): boolean {
  return path === ours || (isLocal(path) && targetIdentityOf(diskReader, path) === targetIdentityOf(diskReader, ours));
}

/** Merely opening a network path sends credentials. */
export function isLocal(path: string): boolean {
  return isAbsolute(path) && !/^[/\\]{2}/.test(path);
}

/** A workspace keeps it in a folder above. */
export function installedDependency(project: string): string | undefined {
  return ancestry(project)
    .map((folder) => join(folder, 'node_modules', DEPENDENCY_SCRIPT))
    .find((script) => exists(diskReader, script));
}
