import { resolve } from 'node:path';
import { groupBy } from '../collections/maps.ts';
import { configKeys, type ListedWorktree, listWorktrees } from '../git/repository.ts';
import { UserError } from '../host/errors.ts';
import { targetIdentityOf } from '../host/file-system.ts';
import { type Git, type GitCall, GitError } from '../host/git.ts';
import type { Disks } from '../host/locate.ts';
import { type Registration, withoutDotGit } from './pointer-files.ts';
import type { GitHost } from './private-refs.ts';
import { registrationsOf } from './registrations.ts';

/** What git says of one repository, asked once however many of its worktrees were found. */
export interface Parent {
  filters: Filters;
  registrations: Registration[];
  main: ListedWorktree | undefined;
  /** Git's line for an admin dir. Throws unless git lists its tree exactly once. */
  listingOf(adminDir: string): ListedWorktree;
  /** Whether more than one checkout has this branch. */
  isShared(branch: string | null): boolean;
}

export async function openParent(host: Disks & GitHost, commonDir: string): Promise<Parent> {
  const [main, ...linked] = await listWorktrees(host.git, commonDir);
  const filters = await readFilters(host.git, { cwd: commonDir, gitDir: commonDir });
  const registrations = registrationsOf(host, commonDir);
  const listed = new Map(linked.map((entry) => [comparable(entry.path), entry]));
  const byAdminDir = new Map(
    registrations.map((entry) => [entry.adminDir, { ...entry, tree: treeKeyOf(host, entry) }]),
  );
  const claims = new Map<string, number>();
  for (const { tree } of byAdminDir.values()) claims.set(tree, (claims.get(tree) ?? 0) + 1);

  function listingOf(adminDir: string): ListedWorktree {
    const { spelling, tree = '' } = byAdminDir.get(adminDir) ?? {};
    // Git 2.48 and later resolve a path that they take to be relative, another OS's absolute path included.
    const entry = spelling && (listed.get(comparable(spelling)) ?? listed.get(comparable(resolve(adminDir, spelling))));
    if (!entry) throw new UserError('its parent does not list it');
    if (claims.get(tree) !== 1) throw new UserError('its parent lists it twice');
    return entry;
  }
  const byBranch = groupBy([main, ...linked], (entry) => entry?.branch);
  const isShared = (branch: string | null): boolean => branch !== null && (byBranch.get(branch)?.length ?? 0) > 1;
  return { filters, registrations, main, listingOf, isShared };
}

function comparable(path: string): string {
  return withoutDotGit(path).replaceAll('\\', '/');
}

/** Equal for two registrations that name one tree, however each spells it. */
function treeKeyOf({ files }: Disks, { adminDir, readings }: Registration): string {
  return readings.map((reading) => targetIdentityOf(files, reading)).find(Boolean) ?? readings[0] ?? adminDir;
}

export interface Filters {
  /** Settings that stop every configured filter from running. */
  disabled: string[];
  /** Whether another worktree of this repository could see other filters. */
  varyByWorktree: boolean;
}

/** `git status` pipes files through the filters that a repository configures, and those are programs. */
export async function readFilters(git: Git, call: GitCall): Promise<Filters> {
  const keys = await configKeys(git, call);
  const filters = new Set(keys.flatMap((key) => /^filter\..*(?=\.[^.]+$)/s.exec(key) ?? []));
  if ([...filters].some((name) => /[=\ufffd]/.test(name))) {
    throw new GitError('it configures a filter whose name makes it impossible to switch off');
  }
  return {
    disabled: [...filters].flatMap((name) => [`${name}.clean=`, `${name}.process=`, `${name}.required=false`]),
    varyByWorktree: keys.some((key) => key.startsWith('includeif.') || key === 'extensions.worktreeconfig'),
  };
}
