// Once an entry is out of git's sight, `gc` may collect what its index and reflogs need, so it takes a copy along.
import { basename, join } from 'node:path';
import { indexEntries } from '../../git/files.ts';
import { indexedObjects, objectsBeyondRefs, resolveObjects, unreplaced } from '../../git/objects.ts';
import { adoptObjects, packInto } from '../../git/packs.ts';
import { reflogOf, reftableRefs } from '../../git/refs.ts';
import { namesIn } from '../../host/file-system.ts';
import { GitError } from '../../host/git.ts';
import { parentFolder } from '../../worktree/checkout.ts';
import { defaultBranchOf } from '../../worktree/default-branch.ts';
import {
  KEPT_FOLDER,
  type KeptObjects,
  listFileOf,
  listText,
  readKeptObjects,
  revisionsOf,
  seeingKeptObjects,
} from '../../worktree/kept-objects.ts';
import { filesUnder, privateTips, usesReftable } from '../../worktree/private-refs.ts';
import { deleteTree } from '../delete-tree.ts';
import { makeFolders, removeFile, replaceFile, shown } from '../safe-files.ts';
import type { WorktreeEntry } from '../step.ts';
import { findLockedAdminDir, pathsOf } from './entry.ts';
import type { Handler, StepContext } from './handler.ts';
import { keepLfsContent, restoreLfsContent } from './lfs-content.ts';
import { pinnedHead } from './pin.ts';

export const pack: Handler<'pack'> = {
  async run({ entry }, context) {
    const { adminDir, commonDir } = pathsOf(entry, context);
    await dropPacks(adminDir, context);
    const bases = await lastingCommits(commonDir, context);
    await keep(adminDir, commonDir, { head: null, roots: [], bases }, [], context);
  },
  async reverse({ entry }, context) {
    const adminDir = findLockedAdminDir(entry, context);
    if (adminDir) await dropPacks(adminDir, context);
  },
};

/** Catches what was committed or staged while the tree was being moved. */
export const repack: Handler<'repack'> = {
  run: ({ entry }, context) => keepInParked(entry, [], context),
  reverse: ({ entry }, context) => restoreLfsContent(entry, context),
};

/** Adds to a parked entry's packs whatever they lack of what it names now, and of `more`. */
export async function keepInParked(entry: WorktreeEntry, more: readonly string[], context: StepContext): Promise<void> {
  const { parkedDir, commonDir } = pathsOf(entry, context);
  const earlier = readKeptObjects(context.disk, parkedDir) ?? { head: null, roots: [], bases: [] };
  await keepLfsContent(entry, revisionsOf(await keep(parkedDir, commonDir, earlier, more, context)), context);
}

async function keep(
  gitDir: string,
  commonDir: string,
  earlier: KeptObjects,
  more: readonly string[],
  context: StepContext,
): Promise<KeptObjects> {
  const { git } = context;
  const names = new Set(['HEAD', ...more, ...(await namedObjects(gitDir, commonDir, context))]);
  const ids = await resolveObjects(git, gitDir, [...names]);
  const roots = [...new Set([...earlier.roots, ...ids.filter((id) => id !== undefined)])];
  const kept = { head: ids[0] ?? null, roots, bases: earlier.bases };
  const added = roots.slice(earlier.roots.length);
  if (earlier.roots.length > 0 && added.length === 0 && kept.head === earlier.head) return kept;

  makeFolders(context, join(gitDir, KEPT_FOLDER, 'pack'));
  await packInto(git, commonDir, revisionsOf({ roots: added, bases: kept.bases }), join(gitDir, KEPT_FOLDER));
  replaceFile(context, listFileOf(gitDir), listText(kept));
  return kept;
}

/**
 * What a pack leaves out must stay, and any branch but the default one may be deleted. Commits that were pushed are
 * rewritten less often than those that were not.
 */
async function lastingCommits(commonDir: string, { git }: StepContext): Promise<string[]> {
  const { refs } = await defaultBranchOf(git, commonDir);
  const pushed = refs.filter(({ name }) => name.startsWith('refs/remotes/'));
  return (pushed.length > 0 ? pushed : refs).map(({ id }) => id);
}

/** `FETCH_HEAD` names every branch of a remote, and git itself keeps nothing for it. The others are not text. */
const NAMES_NOTHING = /^(FETCH_HEAD|index|sharedindex\..*|modules|reftable|lfs|fsmonitor--daemon.*|drive-litter.*)$/;

/** Everything in the index, in the private refs and their reflogs, and in the files of a paused operation. */
async function namedObjects(gitDir: string, commonDir: string, { disk, git }: StepContext): Promise<string[]> {
  const inFiles = namesIn(disk, gitDir)
    .filter((name) => !NAMES_NOTHING.test(name))
    .flatMap((name) => filesUnder(disk, join(gitDir, name)))
    .flatMap((file) => {
      // A to-do list abbreviates its commits.
      const id = basename(file).includes('todo') ? /\b[0-9a-f]{4,64}\b/g : /\b[0-9a-f]{40,64}\b/g;
      return disk.readFileSync(file, 'latin1').match(id) ?? [];
    });
  const inReftable = usesReftable(disk, gitDir)
    ? [
        ...(await reftableRefs(git, gitDir)).values(),
        ...(await reflogOf(git, gitDir, 'HEAD')),
        ...(await privateTips({ files: disk, git }, gitDir, commonDir)),
      ]
    : [];
  return [...(await indexedObjects(git, gitDir, 'HEAD^{tree}')), ...inFiles, ...inReftable];
}

async function dropPacks(gitDir: string, context: StepContext): Promise<void> {
  removeFile(context, listFileOf(gitDir));
  await deleteTree(context, join(gitDir, KEPT_FOLDER));
}

/** Gives the repository back what it has collected since. Fails, having added nothing, if the history is not whole. */
export async function restoreObjects(entry: WorktreeEntry, context: StepContext): Promise<void> {
  const { parkedDir, commonDir } = pathsOf(entry, context);
  const roots = readKeptObjects(context.disk, parkedDir)?.roots;
  if (!roots?.length) return;
  const git = seeingKeptObjects(context.git, [parkedDir]);
  const needed = await objectsBeyondRefs(git, unreplaced(commonDir), roots);
  if (needed.length === 0) return;
  const present = await objectsBeyondRefs(context.git, { ...unreplaced(commonDir), alsoAccept: 128 }, roots);
  if (present.length < needed.length) await adoptObjects(git, commonDir, needed);
}

/** An entry that names a missing object would make every later `fetch` and `gc` in its repository fail. */
export async function whyNotWhole(
  entry: WorktreeEntry,
  head: string | null,
  context: StepContext,
): Promise<string | undefined> {
  const { disk, runFolder } = context;
  const { parkedDir, commonDir } = pathsOf(entry, context);
  const kept = readKeptObjects(disk, parkedDir);
  if (!kept && (await pinnedHead(entry, context)) !== undefined) return undefined;
  const git = kept ? seeingKeptObjects(context.git, [parkedDir]) : context.git;
  try {
    const roots = kept?.roots ?? [
      ...(head ? [head] : []),
      ...(await privateTips({ files: disk, git }, parkedDir, commonDir)).filter((id) => /[^0]/.test(id)),
      ...(await indexEntries(git, parkedDir)).flatMap(({ mode, id }) => (mode === '160000' ? [] : id)),
    ];
    if (roots.length === 0) return undefined;
    // A newer git's walk passes over a missing object that it is given by name.
    const lost = (await resolveObjects(git, commonDir, roots)).indexOf(undefined);
    if (lost >= 0) throw new GitError(`${roots[lost]?.slice(0, 12)} is missing`);
    await objectsBeyondRefs(git, unreplaced(commonDir), roots);
    return undefined;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const lack = `git cannot find all the history that ${entry.tree} needs in ${shown(context, parentFolder(commonDir))}`;
    return `${lack} (${error.message}); fetch it back and undo again, or take the files from ${shown(context, runFolder)} by hand`;
  }
}
