import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAYS_LATER, stageBusyMachine } from '../support/busy-machine.ts';
import { sandbox } from '../support/sandbox.ts';
import { snapshot } from '../support/snapshot.ts';

const APPLY = ['--apply', '--yes', '--json'];
const LIBRARY_BYTES = 300 * 1024;
/** What `gc` rearranges. Git is asked about those instead. */
const GIT_STORES = /\/\.git\/(objects|reftable|packed-refs|refs|logs|info)$/;

test('a busy machine goes from 69 lanes to 12, and after a prune and gc can be either freed or brought back', () => {
  const box = sandbox();
  const { repositories, lanes, leftovers } = stageBusyMachine(box);
  box.daysLater(DAYS_LATER);
  const inEach = (...args) => repositories.map((cwd) => execFileSync('git', args, { cwd, env: box.env }).toString());
  const listed = () => inEach('worktree', 'list', '--porcelain').flatMap((text) => text.trim().split('\n\n').slice(1));
  const state = () => ({
    files: [box.mountRoot, box.home].map((folder) => snapshot(folder, GIT_STORES)),
    entries: listed().sort(),
    refs: inEach('for-each-ref'),
  });
  function run(...args) {
    const { status, stdout, stderr, json } = box.run(args);
    expect(status, stdout + stderr).toBe(0);
    return args.includes('--json') ? json() : stdout;
  }

  const list = run('worktrees');
  expect(list).toMatch(/\n18 worktrees .* are removable.*\n {2}drive-litter clean --merged --all\n/);
  expect(list).toMatch(/\n39 more .* hold only dist\/.*\n {2}drive-litter ignore --disposable dist\/ --apply\n/);
  expect(list).toMatch(/\n2 leftovers .* hold no only copy/);
  run('ignore', '--disposable', 'dist/', ...APPLY);
  // The first gc also respells the reflogs.
  inEach('gc', '--quiet');
  const before = state();
  expect(before.entries).toHaveLength(69);

  const { runId } = run('clean', '--merged', '--all', '--delete-branch', ...APPLY);
  const staying = lanes.filter(({ fate }) => fate !== 'merged');
  expect(lanes.filter(({ hostPath }) => existsSync(hostPath))).toEqual(staying);
  expect(Object.values(leftovers).map((hostPath) => existsSync(hostPath))).toEqual([true, true, true]);
  expect([listed().length, inEach('branch', '--list', 'lane-*').join('').match(/lane/g).length]).toEqual([12, 12]);

  inEach('worktree', 'prune');
  inEach('gc', '--quiet', '--prune=now');
  // Both ways out start from this one clean. The purge gets the original, since a copy has no hard links.
  const tops = [box.mountRoot, box.home];
  for (const top of tops) cpSync(top, `${top}-saved`, { recursive: true, preserveTimestamps: true });

  const { freedBytes } = run('purge', runId, ...APPLY);
  // The packages of one repository's 19 lanes are hard links into a store, and free nothing.
  expect(Math.floor(freedBytes / LIBRARY_BYTES)).toBe(38);
  expect([listed().length, run('history', '--json').runs]).toEqual([12, []]);

  for (const top of tops) {
    rmSync(top, { recursive: true });
    renameSync(`${top}-saved`, top);
  }
  run('undo', runId, ...APPLY);
  expect(state()).toEqual(before);
  expect(inEach('fsck', '--no-dangling', '--no-progress').join('')).toBe('');
});
