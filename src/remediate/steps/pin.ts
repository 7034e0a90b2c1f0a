// Once an entry is out of git's sight, only a ref keeps `gc` from collecting what its index and reflogs need.
import { basename, dirname, join } from 'node:path';
import { asLines, recordsOf } from '../../git/calls.ts';
import { DURABLE, reflogCommits, reftableRefs, updateRefs } from '../../git/refs.ts';
import { namesIn } from '../../host/file-system.ts';
import type { GitCall } from '../../host/git.ts';
import { filesUnder, usesReftable } from '../../worktree/private-refs.ts';
import { removeIfEmpty } from '../safe-files.ts';
import type { WorktreeEntry } from '../step.ts';
import { pathsOf, vanishedParent } from './entry.ts';
import type { Handler, StepContext } from './handler.ts';
import { keepLfsContent, restoreLfsContent } from './lfs-content.ts';

const NOT_TEXT = /^(index|sharedindex\..*|modules|reftable|lfs|fsmonitor--daemon.*)$/;

export const pin: Handler<'pin'> = {
  run: ({ entry }, context) => pinObjects(entry, pathsOf(entry, context).adminDir, context),
  reverse: ({ entry }, context) => dropPins(entry, context),
};

/** Catches what was committed or staged while the tree was being moved. The first pin's reverse drops both. */
export const repin: Handler<'repin'> = {
  async run({ entry }, context) {
    await pinObjects(entry, pathsOf(entry, context).parkedDir, context);
    await keepLfsContent(entry, context);
  },
  reverse: ({ entry }, context) => restoreLfsContent(entry, context),
};

/** The pin is one commit: commits are its parents, and blobs and trees are its entries. */
async function pinObjects(entry: WorktreeEntry, gitDir: string, context: StepContext): Promise<void> {
  const { git, runId } = context;
  const { pinRef } = pathsOf(entry, context);
  const call = { cwd: gitDir, gitDir, config: DURABLE };
  const names = new Set(['HEAD', `${pinRef}/objects`, ...(await namedObjects(call, context))]);
  const typed = await git(['cat-file', '--batch-check=%(objecttype) %(objectname)'], {
    ...call,
    input: asLines(names),
  });
  const idsOf = (type: string): string[] => [...new Set(typed.match(new RegExp(`(?<=^${type} )[0-9a-f]{40,}$`, 'gm')))];

  const entries = [
    ...idsOf('blob').map((id) => `100644 blob ${id}\t${id}`),
    ...idsOf('tree').map((id) => `040000 tree ${id}\t${id}`),
  ];
  const write = async (args: string[], input: string): Promise<string> => (await git(args, { ...call, input })).trim();
  // Git would wait for ever on an empty input, and a lone blank line is one empty tree in batch mode.
  const tree = await write(['mktree', '--batch'], `${asLines(entries)}\n`);
  const signature = `drive-litter <drive-litter@invalid> ${Math.floor(Date.now() / 1000)} +0000`;
  const commit = await write(
    ['hash-object', '-t', 'commit', '-w', '--stdin'],
    asLines([
      `tree ${tree}`,
      ...idsOf('commit').map((id) => `parent ${id}`),
      `author ${signature}`,
      `committer ${signature}`,
      '',
      `Keep the objects of a worktree that drive-litter set aside in run ${runId}`,
      '',
      `HEAD ${/^commit (\w+)/.exec(typed)?.[1] ?? 'unborn'}`,
    ]),
  );
  // Neither a tree nor a commit can hold a tag object.
  const tags = idsOf('tag').map((id) => `update ${pinRef}/tag-${id} ${id}`);
  await updateRefs(git, gitDir, [`update ${pinRef}/objects ${commit}`, ...tags]);
}

/** Everything in the index, in the private refs and their reflogs, and in the files of a paused operation. */
async function namedObjects(call: GitCall & { gitDir: string }, { disk, git }: StepContext): Promise<string[]> {
  const { gitDir } = call;
  const indexed = [
    'rev-list',
    '--single-worktree',
    '--objects',
    '--indexed-objects',
    '--no-object-names',
    '--missing=allow-any',
  ];
  const inFiles = namesIn(disk, gitDir)
    .filter((name) => !NOT_TEXT.test(name))
    .flatMap((name) => filesUnder(disk, join(gitDir, name)))
    // A to-do list abbreviates its commits.
    .flatMap(
      (file) =>
        disk
          .readFileSync(file, 'latin1')
          .match(basename(file).includes('todo') ? /\b[0-9a-f]{4,64}\b/g : /\b[0-9a-f]{40,64}\b/g) ?? [],
    );
  const inReftable = usesReftable(disk, gitDir)
    ? [...(await reftableRefs(git, gitDir)).values(), ...(await reflogCommits(git, gitDir))]
    : [];
  return [...recordsOf(await git(indexed, call)), ...inFiles, ...inReftable];
}

/** What HEAD was when the entry was last pinned: null if unborn, undefined if the pin is gone. */
export async function pinnedHead(entry: WorktreeEntry, context: StepContext): Promise<string | null | undefined> {
  const { commonDir, pinRef } = pathsOf(entry, context);
  const body = await context.git(['for-each-ref', '--format=%(body)', `${pinRef}/objects`], {
    cwd: commonDir,
    gitDir: commonDir,
  });
  const head = /^HEAD (\w+)$/m.exec(body)?.[1];
  return head === 'unborn' ? null : head;
}

export async function dropPins(entry: WorktreeEntry, context: StepContext): Promise<void> {
  if (vanishedParent(entry, context)) return;
  const { commonDir, pinRef } = pathsOf(entry, context);
  const refs = recordsOf(
    await context.git(['for-each-ref', '--format=%(refname)', `${pinRef}/`], { cwd: commonDir, gitDir: commonDir }),
  );
  if (refs.length > 0)
    await updateRefs(
      context.git,
      commonDir,
      refs.flatMap((ref) => ['option no-deref', `delete ${ref}`]),
    );
  const folder = join(commonDir, pinRef);
  for (const emptied of [folder, dirname(folder), dirname(dirname(folder))]) removeIfEmpty(context, emptied);
}
