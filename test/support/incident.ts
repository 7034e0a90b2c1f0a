import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { diskReader } from '../../src/host/file-system.ts';
import { createGit } from '../../src/host/git.ts';
import { openMachine } from '../../src/scan/machine.ts';
import { type Sandbox, sandbox } from './sandbox.ts';

export const PARENT = 'D:/repos/app';
export const TREE = 'D:/d/wt/a';
export const ADMIN = `${PARENT}/.git/worktrees/a`;

export const CACHE_TAG = 'Signature: 8a477f597d28d172789f06886806bc55\n';

export function commitFile(box: Sandbox, folder: string, name: string, content = `${name}\n`) {
  box.write(`${folder}/${name}`, content);
  box.git(folder, 'add', name);
  box.git(folder, 'commit', '-m', `Change ${name}`);
  return box.git(folder, 'rev-parse', 'HEAD');
}

export function makeRepository(box: Sandbox, folder = PARENT) {
  box.write(`${folder}/.gitignore`, '.env\nvendor/\n');
  box.write(`${folder}/lib/b.txt`, 'b\n');
  box.git(folder, 'init', '--initial-branch=main');
  box.git(folder, 'add', '.');
  commitFile(box, folder, 'a.txt');
}

export function addWorktree(box: Sandbox, tree: string, ...options: string[]) {
  box.git(PARENT, 'worktree', 'add', ...(options.length > 0 ? options : ['--detach']), box.at(tree));
}

/** A clean worktree on the branch `feature` at D:\d\wt\a, which was meant for D:\wt\a. */
export function incident(tree = TREE) {
  const box = sandbox();
  makeRepository(box);
  box.mkdir('D:/wt');
  addWorktree(box, tree, '-b', 'feature');
  return box;
}

export async function openScanner(box: Sandbox, cwd = box.home) {
  const everyDriveAnswers = (drives) => Promise.resolve(drives.map(({ letter }) => ({ letter })));
  const machine = await openMachine({ env: box.env, cwd, platform: process.platform }, diskReader, everyDriveAnswers);
  return { machine, git: createGit(box.env) };
}

export function remove(box: Sandbox, path: string) {
  rmSync(box.at(path), { recursive: true });
}

/** For the git commands that stop halfway on purpose, and so exit non-zero. */
export function tryGit(box: Sandbox, folder: string, ...args: string[]) {
  return spawnSync('git', args, { cwd: box.at(folder), env: box.env, encoding: 'utf8' });
}

function conflictingBranches(box: Sandbox, tree: string) {
  commitFile(box, PARENT, 'a.txt', 'theirs\n');
  commitFile(box, tree, 'a.txt', 'ours\n');
}

function strayCommit(box: Sandbox, tree: string) {
  return box.git(tree, 'commit-tree', '-m', 'On no branch', '-p', 'HEAD', 'HEAD^{tree}');
}

/** Each way in which a worktree can hold work that exists nowhere else, with the risks that a scan should give. */
export const KINDS_OF_WORK: Record<string, { risks: string[]; make: (box: Sandbox, tree: string) => unknown }> = {
  'a modified file': { risks: ['modified'], make: (box, tree) => box.write(`${tree}/a.txt`, 'edited\n') },
  'a staged file that was edited again': {
    risks: ['modified', 'staged'],
    make(box, tree) {
      box.write(`${tree}/a.txt`, 'only in the index\n');
      box.git(tree, 'add', 'a.txt');
      box.write(`${tree}/a.txt`, 'edited once more\n');
    },
  },
  'an untracked file that the config hides': {
    risks: ['untracked'],
    make(box, tree) {
      box.git(tree, 'config', 'status.showUntrackedFiles', 'no');
      box.write(`${tree}/notes/é.txt`, 'notes\n');
    },
  },
  'an ignored file': { risks: ['ignored'], make: (box, tree) => box.write(`${tree}/.env`, 'KEY=1\n') },
  'a skip-worktree edit': {
    risks: ['hidden-edits'],
    make(box, tree) {
      box.git(tree, 'update-index', '--skip-worktree', 'a.txt');
      box.write(`${tree}/a.txt`, 'hidden\n');
    },
  },
  'an assume-unchanged edit': {
    risks: ['hidden-edits'],
    make(box, tree) {
      box.git(tree, 'update-index', '--assume-unchanged', 'lib/b.txt');
      box.write(`${tree}/lib/b.txt`, 'hidden\n');
    },
  },
  'a file in the folder of a submodule that is not checked out': {
    risks: ['hidden-edits'],
    make(box, tree) {
      for (const name of ['sub', 'empty']) {
        box.mkdir(`${tree}/${name}`);
        box.git(tree, 'config', '--file', '.gitmodules', `submodule.${name}.path`, name);
        box.git(tree, 'update-index', '--add', '--cacheinfo', '160000', box.git(tree, 'rev-parse', 'HEAD'), name);
      }
      box.git(tree, 'add', '.gitmodules');
      box.git(tree, 'commit', '-m', 'Add two submodules');
      box.write(`${tree}/sub/notes.txt`, 'notes\n');
    },
  },
  'an intent to add': {
    risks: ['modified'],
    make(box, tree) {
      box.write(`${tree}/new.txt`, 'new\n');
      box.git(tree, 'add', '--intent-to-add', 'new.txt');
    },
  },
  'a detached commit': {
    risks: ['unreachable-commits'],
    make(box, tree) {
      box.git(tree, 'checkout', '--detach');
      commitFile(box, tree, 'detached.txt');
    },
  },
  'a commit that only the reflog knows': {
    risks: ['unreachable-commits'],
    make(box, tree) {
      box.git(tree, 'checkout', '--detach');
      commitFile(box, tree, 'forgotten.txt');
      box.git(tree, 'checkout', 'feature');
    },
  },
  'a blob that only a per-worktree ref keeps': {
    risks: ['private-refs'],
    make(box, tree) {
      const blob = box.git(tree, 'hash-object', '-w', box.write('D:/repos/notes.txt', 'notes'));
      box.git(tree, 'update-ref', 'refs/worktree/notes', blob);
    },
  },
  'a per-worktree ref and tag object': {
    risks: ['unreachable-commits', 'private-refs'],
    make(box, tree) {
      box.git(tree, 'update-ref', 'refs/worktree/keep', strayCommit(box, tree));
      box.git(tree, 'tag', '-m', 'Annotated', 'passing');
      box.git(tree, 'update-ref', 'refs/worktree/tag', 'refs/tags/passing');
      box.git(tree, 'tag', '--delete', 'passing');
    },
  },
  'a conflicted merge': {
    risks: ['modified', 'operation-in-progress'],
    make(box, tree) {
      conflictingBranches(box, tree);
      tryGit(box, tree, 'merge', 'main');
    },
  },
  'a paused rebase with an autostash': {
    risks: ['modified', 'operation-in-progress'],
    make(box, tree) {
      conflictingBranches(box, tree);
      box.write(`${tree}/lib/b.txt`, 'only in the autostash\n');
      tryGit(box, tree, 'rebase', '--autostash', 'main');
    },
  },
  'a paused cherry-pick of commits on no branch': {
    risks: ['modified', 'operation-in-progress'],
    make(box, tree) {
      box.git(PARENT, 'checkout', '-b', 'passing');
      const picks = [commitFile(box, PARENT, 'a.txt', 'first\n'), commitFile(box, PARENT, 'second.txt')];
      box.git(PARENT, 'checkout', 'main');
      commitFile(box, tree, 'a.txt', 'ours\n');
      tryGit(box, tree, 'cherry-pick', ...picks);
      box.git(PARENT, 'branch', '-D', 'passing');
    },
  },
  'a split index': {
    risks: ['staged'],
    make(box, tree) {
      box.write(`${tree}/a.txt`, 'in the shared index\n');
      box.git(tree, 'add', 'a.txt');
      box.git(tree, 'update-index', '--split-index');
    },
  },
  'a sparse index': {
    risks: ['staged'],
    make(box, tree) {
      box.write(`${tree}/lib/b.txt`, 'staged, then left out of the checkout\n');
      box.git(tree, 'add', 'lib/b.txt');
      box.git(tree, 'sparse-checkout', 'set', '--cone', '--sparse-index', 'elsewhere');
    },
  },
  'a submodule with a commit of its own': {
    risks: ['modified', 'submodules'],
    make(box, tree) {
      makeRepository(box, 'D:/repos/library');
      box.git(tree, '-c', 'protocol.file.allow=always', 'submodule', 'add', box.at('D:/repos/library'), 'sub');
      box.git(tree, 'commit', '-m', 'Add the submodule');
      commitFile(box, `${tree}/sub`, 'unpushed.txt');
    },
  },
  'a repository under an ignored folder': {
    risks: ['ignored'],
    make: (box, tree) => makeRepository(box, `${tree}/vendor/tool`),
  },
};
