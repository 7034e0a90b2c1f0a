import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type WindowsDrive, windowsDrive } from '../support/windows.ts';

const APPLY = ['--apply', '--yes'];

/** The real thing: Git Bash, an exported MSYS_NO_PATHCONV, and a path that worked a moment before. */
function incident() {
  const drive = windowsDrive();
  const { letter, msysRoot } = drive;
  drive.write('repo/a.txt', 'a\n');
  for (const args of [
    ['init', '--initial-branch=main'],
    ['add', '.'],
    ['commit', '-m', 'Start'],
  ])
    drive.git('repo', ...args);
  drive.bash('repo', `exec git worktree add --detach ${msysRoot}/wt/good`);
  drive.bash('repo', `export MSYS_NO_PATHCONV=1; exec git worktree add -b feature ${msysRoot}/wt/bad`);
  const tree = `${msysRoot.slice(1)}/wt/bad`;
  drive.write(`${tree}/staged.txt`, 'only in the index\n');
  drive.git(tree, 'add', '.');
  drive.write(`${tree}/staged.txt`, 'edited again\n');
  return { drive, tree, phantom: `${letter}:${msysRoot}`, only: ['--drives', letter] };
}

function succeed(drive: WindowsDrive, ...args: string[]) {
  const result = drive.run(args);
  expect(result, result.stdout + result.stderr).toMatchObject({ status: 0 });
  return result;
}

test('the scan finds it, and knows that the worktree is registered', () => {
  const { drive, tree, only } = incident();
  const { letter } = drive;
  const result = drive.run(['scan', '--json', ...only]);
  expect(result.status).toBe(1);
  expect(result.json().findings).toMatchObject([
    {
      path: `${letter}:\\${letter.toLowerCase()}`,
      confidence: 'high',
      action: 'deregister-first',
      repositories: [
        {
          path: `${letter}:\\${tree.replaceAll('/', '\\')}`,
          state: 'registered',
          parent: `${letter}:\\repo`,
          branch: 'feature',
          risks: ['modified', 'staged'],
        },
      ],
    },
  ]);
});

test('clean and undo keep the index through a prune and gc', () => {
  const { drive, tree, phantom } = incident();
  const { runId } = succeed(drive, 'clean', phantom.toUpperCase(), ...APPLY, '--json').json();
  expect([drive.exists(tree), drive.git('repo', 'worktree', 'list').split('\n').length]).toEqual([false, 2]);
  drive.git('repo', 'worktree', 'prune');
  drive.git('repo', 'prune', '--expire=now');
  succeed(drive, 'undo', runId, ...APPLY);
  expect(drive.git(tree, 'show', ':staged.txt')).toBe('only in the index');
  expect(drive.exists('.drive-litter')).toBe(false);
});

test('a squashed branch is deleted, and comes back after its commits were collected', () => {
  const { drive, tree, phantom } = incident();
  drive.git(tree, 'commit', '--all', '-m', 'Work');
  drive.git('repo', 'checkout', 'feature', '--', 'staged.txt');
  drive.git('repo', 'commit', '-m', 'Squash');
  const { runId } = succeed(drive, 'clean', phantom, '--delete-branch', ...APPLY, '--json').json();
  expect(drive.git('repo', 'branch', '--list', 'feature')).toBe('');
  drive.git('repo', 'prune', '--expire=now');
  succeed(drive, 'undo', runId, ...APPLY);
  expect(drive.git(tree, 'log', '-1', '--format=%s %D')).toBe('Work HEAD -> feature');
});

test('rescue moves it to where it was meant to be, still registered', () => {
  const { drive, tree, phantom } = incident();
  const { runId } = succeed(drive, 'rescue', phantom, ...APPLY, '--json').json();
  expect(drive.git('wt/bad', 'status', '--porcelain')).toBe('AM staged.txt');
  expect(drive.git('repo', 'worktree', 'list', '--porcelain')).toContain(`worktree ${drive.letter}:/wt/bad\n`);
  expect(drive.exists(tree.charAt(0))).toBe(false);
  succeed(drive, 'undo', runId, ...APPLY);
  expect(drive.git(tree, 'status', '--porcelain')).toBe('AM staged.txt');
});

test('one incident is scanned, cleaned, undone, rescued and purged, and its work is kept', () => {
  const { drive, tree, phantom, only } = incident();
  for (const folder of ['wt', `${tree}/..`]) drive.write(`${folder}/notes.txt`, 'in both places');
  const run = (...args: string[]) => succeed(drive, ...args, ...APPLY, '--json').json().runId;
  expect(drive.run(['scan', ...only]).status).toBe(1);

  const cleaned = run('clean', phantom);
  expect(drive.run(['purge', cleaned, ...APPLY]).status).toBe(1);
  run('undo', cleaned);
  expect(drive.git(tree, 'status', '--porcelain')).toBe('AM staged.txt');

  run('purge', run('rescue', phantom), '--safe');
  succeed(drive, 'scan', ...only);
  expect(drive.exists('.drive-litter')).toBe(false);
  expect(drive.git('wt/bad', 'show', ':staged.txt')).toBe('only in the index');
  expect(readFileSync(drive.at('wt/notes.txt'), 'utf8')).toBe('in both places');
});

test('work under a path over 260 characters is never taken for none', () => {
  const { drive, tree, only } = incident();
  drive.git(tree, 'commit', '--all', '-m', 'Keep it');
  drive.write(`${tree}/${'a-rather-long-folder-name/'.repeat(14)}work.txt`, 'deep');
  // Git for Windows reads it with core.longpaths. The rig's git has no such setting, and warns.
  const [{ state, risks }] = drive.run(['scan', '--json', ...only]).json().findings[0].repositories;
  expect(state === 'unknown' || risks.includes('untracked')).toBe(true);
  drive.run(['clean', ...only, ...APPLY]);
  expect(drive.exists(tree)).toBe(true);
});

test('rescue copies to another drive, and undo takes the copy back', () => {
  const [drive, other] = [windowsDrive(), windowsDrive()];
  drive.write(`${other.msysRoot}/app/é.txt`, 'the only copy');
  const { runId } = succeed(drive, 'rescue', `${drive.letter}:${other.msysRoot}`, ...APPLY, '--json').json();
  expect(readFileSync(other.at('app/é.txt'), 'utf8')).toBe('the only copy');
  succeed(drive, 'undo', runId, ...APPLY);
  expect([drive.exists(`${other.msysRoot}/app/é.txt`), other.exists('app')]).toEqual([true, false]);
});

test("a tree that is another process's current folder is rolled back", async () => {
  const { drive, tree, phantom } = incident();
  const ready = `${drive.letter}:/home/ready`;
  drive.startNode(['-e', `require('fs').writeFileSync('${ready}', ''); setTimeout(() => {}, 200000)`], { cwd: tree });
  await expect.poll(() => drive.exists('home/ready'), { timeout: 60_000 }).toBe(true);

  const result = drive.run(['clean', `${phantom}/wt/bad`, ...APPLY]);
  expect([result.status, result.stdout]).toEqual([1, expect.stringContaining('Close any terminal')]);
  expect(drive.git(tree, 'status', '--porcelain')).toBe('AM staged.txt');
  expect([drive.exists('repo/.git/worktrees/bad/locked'), drive.exists('.drive-litter')]).toEqual([false, false]);
});

test('a path over 260 characters is counted, cleaned, restored and purged', () => {
  const drive = windowsDrive();
  const file = `tmp/${'a-rather-long-folder-name/'.repeat(14)}file.txt`;
  drive.write(file, 'deep');
  const clean = () => succeed(drive, 'clean', `${drive.letter}:/tmp`, ...APPLY, '--json').json().runId;
  expect(drive.run(['--json', '--drives', drive.letter]).json().findings).toMatchObject([
    { files: 1, action: 'remove' },
  ]);
  succeed(drive, 'undo', clean(), ...APPLY);
  expect(readFileSync(drive.at(file), 'utf8')).toBe('deep');
  succeed(drive, 'purge', clean(), '--discard-work', ...APPLY);
  expect([drive.exists('tmp'), drive.exists('.drive-litter')]).toEqual([false, false]);
});

test('a nul file that Git Bash made is found, cleaned and restored', () => {
  const drive = windowsDrive();
  drive.write('project/a.txt');
  drive.git('project', 'init');
  drive.bash('project', 'echo kept >nul');
  const project = ['--project', `${drive.letter}:/project`];
  const findings = () => drive.run(['scan', '--json', ...project]).json().findings;
  expect(findings()).toMatchObject([{ kind: 'reserved-name', bytes: 5 }]);
  succeed(drive, 'clean', `${drive.letter}:\\project\\nul`, ...project, ...APPLY);
  expect(readdirSync(drive.at('project'))).not.toContain('nul');
  succeed(drive, 'undo', ...project, ...APPLY);
  expect(findings()).toMatchObject([{ kind: 'reserved-name', bytes: 5 }]);
});

test('drives lists the letter, and the demo finds its incident', () => {
  const drive = windowsDrive();
  expect(succeed(drive, 'drives', '--json').json().drives).toContainEqual(
    expect.objectContaining({ letter: drive.letter, state: 'ready' }),
  );
  expect(succeed(drive, 'demo', '--json').json().findings[0]).toMatchObject({
    path: 'D:\\d',
    action: 'deregister-first',
  });
});
