import { expect, test } from 'vitest';
import { read } from '../support/choices.ts';
import { API, APP, CODE, messyMachine } from '../support/messy-machine.ts';
import { expectSoundRepository, gitState, snapshot } from '../support/snapshot.ts';

const WORKTREES = ['agent-7', 'dirty', 'measure', 'merged', 'merged-nm', 'squashed', 'unmerged'];
const CHECKOUTS = [
  APP,
  API,
  'C:/workspace/app',
  'C:/tmp/agent-2',
  `${CODE}/shop`,
  ...WORKTREES.map((name) => `D:/d/worktrees/${name}`),
];
const REPOS = ['--repo', APP, '--repo', API];

/** Pins leave objects behind in the two parents, and their refs are compared through git. */
const PARENTS_STORES = /repos\/(app|api)\/\.git\/(worktrees\/[\w-]+\/)?(objects|reftable|packed-refs|refs|logs|info)$/;

test('flags take a messy machine to a clean scan, and undo brings every file and git state back', () => {
  const box = messyMachine();
  const state = () => ({
    files: snapshot(box.mountRoot, PARENTS_STORES),
    checkouts: CHECKOUTS.map((checkout) => gitState(box, checkout)),
    entries: [APP, API].map((parent) => box.git(parent, 'worktree', 'list', '--porcelain')),
  });
  const before = state();
  const runs: string[][] = [];
  function change(expectedStatus: number, ...args: string[]) {
    const result = box.run([...args, '--apply', '--yes', '--json']);
    const { runId, items } = result.json();
    expect([args, result.status, items.filter(({ outcome }) => outcome === 'failed')]).toEqual([
      args,
      expectedStatus,
      [],
    ]);
    runs.push([runId, ...(args.includes('--project') ? ['--project', CODE] : [])]);
  }

  box.daysLater(40);
  change(1, 'clean', '--safe');
  change(1, 'rescue', 'C:/c', 'C:/d', 'C:/mnt/d', '--prefer', 'newer', '--hold-back');
  change(0, 'rescue', 'D:/d/worktrees/dirty');
  change(0, 'rescue', 'C:/tmp/agent-*', '--to', 'D:/repos');
  change(0, 'clean', 'C:/tmp', '--older-than', '30d');
  change(0, 'clean', '--worktree', 'C:/workspace/app', 'D:/worktrees/stale-b', ...REPOS);
  change(0, 'clean', '--project', CODE);
  const rest = box.run(['scan', '--json', ...REPOS]).json().findings;
  change(0, 'clean', ...rest.map(({ path }) => path), ...REPOS);

  expect([box.run(['scan', ...REPOS]).status, box.run(['scan', '--project', CODE]).status]).toEqual([0, 0]);
  expect(['cart', 'pay', 'util', 'coupon'].map((name) => read(box, `${CODE}/shop/src/${name}.ts`))).toEqual([
    'cart v1\nfix rounding\n',
    'pay v3\n',
    'a\r\nb\r\n',
    'only here\n',
  ]);
  expect(box.git('D:/repos/agent-2', 'stash', 'list')).toContain('WIP on feat/agent-2');
  const listed = box.run(['worktrees', '--json', ...REPOS]).json().worktrees;
  expect(listed.map(({ path }) => path).sort()).toEqual(['D:\\worktrees\\dirty', 'D:\\worktrees\\healthy']);
  for (const parent of [APP, API]) box.git(parent, 'gc', '--prune=now');

  for (const run of runs.toReversed()) {
    const { status, stdout } = box.run(['undo', ...run, '--apply', '--yes']);
    expect({ status, stdout }).toMatchObject({ status: 0 });
  }
  expect(state()).toEqual(before);
  for (const parent of [APP, API]) expectSoundRepository(box, parent);
}, 600_000);
