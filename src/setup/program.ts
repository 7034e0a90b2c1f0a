// The copies of drive-litter that a hook can be set to start.
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DEPENDENCY_SCRIPT, type Program } from '../agents/hook-command.ts';
import { diskReader, exists } from '../host/file-system.ts';
import { parseObject } from '../json/plain.ts';
import { readTextFile } from '../host/text-file.ts';
import { ancestry } from '../paths/drive-map.ts';

/** The entry bundle, which lies beside the one that is running. */
export function ownScript(): string {
  return fileURLToPath(new URL('drive-litter.cjs', import.meta.url)).replaceAll(sep, '/');
}

/** Undefined unless the project's package.json lists drive-litter. */
export function projectDependency(project: string): Program | undefined {
  const { dependencies, devDependencies } = parseObject(readTextFile(join(project, 'package.json')).text) ?? {};
  if (![dependencies, devDependencies].some((list) => 'drive-litter' in Object(list))) return undefined;
  const script = installedDependency(project);
  return { kind: 'project', script: script ? relative(project, script).replaceAll(sep, '/') : DEPENDENCY_SCRIPT };
}

/** A workspace keeps it in a folder above. */
export function installedDependency(project: string): string | undefined {
  return ancestry(project)
    .map((folder) => join(folder, DEPENDENCY_SCRIPT))
    .find((script) => exists(diskReader, script));
}
