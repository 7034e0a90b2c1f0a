import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PARENT, tryGit } from './incident.ts';
import type { Sandbox } from './sandbox.ts';

/** Every name under a folder, with its content and mode or its link target. */
export function snapshot(folder: string, leaveOut = /$^/, prefix = ''): Record<string, string> {
  const entries = readdirSync(folder).flatMap((name) => {
    const [path, key] = [join(folder, name), `${prefix}/${name}`];
    if (leaveOut.test(key)) return [];
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return [[key, `link ${readlinkSync(path)}`]];
    if (stats.isDirectory()) return [[key, 'folder'], ...Object.entries(snapshot(path, leaveOut, key))];
    return [[key, `${stats.mode} ${stats.isFile() && createHash('sha1').update(readFileSync(path)).digest('hex')}`]];
  });
  return Object.fromEntries(entries);
}

/** Both drives, less the stores that packs and `gc` rearrange. */
export function drivesSnapshot(box: Sandbox) {
  return snapshot(box.mountRoot, /\/app\/\.git\/(worktrees\/\w+\/)?(objects|reftable|packed-refs|refs|logs|info)$/);
}

/** All that git can say of a checkout, less where it is. Reading every object proves that none was collected. */
export function gitState(box: Sandbox, tree: string) {
  const git = (...args: string[]) => box.git(tree, '--no-optional-locks', ...args);
  const gitDir = git('rev-parse', '--absolute-git-dir');
  const textOf = (name: string) => (existsSync(join(gitDir, name)) ? readFileSync(join(gitDir, name), 'utf8') : '');
  const picks = textOf('sequencer/todo').match(/(?<=^pick )\w+/gm) ?? [];
  const paused = [...picks, ...(textOf('rebase-merge/autostash').match(/\w+/) ?? [])];
  const index = git('ls-files', '-v', '--stage');
  const blobs = index.match(/(?<= 100644 )\w+/g) ?? [];
  return {
    status: git('status', '--porcelain=v2', '--branch', '--untracked-files=all', '--ignored'),
    index,
    contents: git('show', ...blobs, ...paused),
    reflog: git('log', '--walk-reflogs', '--patch', '--format=%H %gs'),
    refs: git('for-each-ref', '--format=%(refname) %(objectname) %(subject)'),
    submodules: /^\S+ 160000 /m.test(index) ? git('submodule', 'status', '--recursive') : '',
    files: snapshot(box.at(tree), /\/\.git$/),
  };
}

/** What another user of the repository might do at any moment, at its most destructive. */
export function pruneAndCollect(box: Sandbox, from = PARENT) {
  box.git(from, 'worktree', 'prune');
  box.git(from, 'gc', '--prune=now');
}

/** Without the main checkout's and the branches' reflogs, only its packs keep a worktree's own commits. */
export function forgetSharedReflogs(box: Sandbox) {
  box.git(PARENT, 'reflog', 'expire', '--expire=now', '--expire-unreachable=now', 'HEAD');
}

export function expectSoundRepository(box: Sandbox, folder = PARENT) {
  const { status, stderr } = tryGit(
    box,
    folder,
    '-c',
    'advice.sparseIndexExpanded=false',
    'fsck',
    '--full',
    '--no-dangling',
  );
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
}
