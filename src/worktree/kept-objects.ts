// A parked admin dir keeps its worktree's own objects in packs, which no push can publish and no `gc` can collect.
import { join } from 'node:path';
import { asLines, recordsOf } from '../git/calls.ts';
import { withObjectsFrom } from '../git/packs.ts';
import { UserError } from '../host/errors.ts';
import { exists, type FileReader } from '../host/file-system.ts';
import type { Git } from '../host/git.ts';

export const KEPT_FOLDER = 'drive-litter-objects';

/** A deleted branch's settings and reflog. Not in the journal, since a setting may be a URL with a token in it. */
export const DELETED_BRANCH_FILE = 'drive-litter-branch.json';

export interface KeptObjects {
  /** Null if nothing had been committed. */
  head: string | null;
  /** The objects that the admin dir names. */
  roots: string[];
  /** The default branch's commits, whose history the packs leave out. */
  bases: string[];
}

export function listFileOf(gitDir: string): string {
  return join(gitDir, KEPT_FOLDER, 'roots');
}

export function revisionsOf({ roots, bases }: Omit<KeptObjects, 'head'>): string[] {
  return [...roots, ...bases.map((id) => `^${id}`)];
}

export function listText(kept: KeptObjects): string {
  return asLines([`HEAD ${kept.head ?? 'unborn'}`, ...revisionsOf(kept)]);
}

/** Undefined until the packs are complete, and for an entry that an earlier release parked. */
export function readKeptObjects(files: FileReader, gitDir: string): KeptObjects | undefined {
  if (!exists(files, listFileOf(gitDir))) return undefined;
  const [first = '', ...lines] = recordsOf(files.readFileSync(listFileOf(gitDir), 'latin1'));
  const head = /^HEAD (unborn|[0-9a-f]{40,64})$/.exec(first)?.[1];
  if (!head || lines.some((line) => !/^\^?[0-9a-f]{40,64}$/.test(line)))
    throw new UserError(`${listFileOf(gitDir)} is damaged`);
  return {
    head: head === 'unborn' ? null : head,
    roots: lines.filter((line) => !line.startsWith('^')),
    bases: lines.flatMap((line) => (line.startsWith('^') ? line.slice(1) : [])),
  };
}

/** A git that also finds what these admin dirs keep. */
export function seeingKeptObjects(git: Git, gitDirs: readonly string[]): Git {
  return withObjectsFrom(
    git,
    gitDirs.map((gitDir) => join(gitDir, KEPT_FOLDER)),
  );
}
