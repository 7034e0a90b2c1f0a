import { execFileSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFile } from '../../support/sandbox.ts';
import { CLIENTS } from './clients.ts';
import { copyPackage, machine } from './machine.ts';

const SAID = ['drive-litter clean D:/d', '- worktree-prune: ', 'drive-litter corrected this call'];

/** Commits a team's entries, and leaves the project as a fresh worktree of a checkout that has the dependency. */
function joinTeam(box, name) {
  const main = join(box.drives, 'd', 'main');
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: main, env: box.variables, stdio: 'pipe' });
  writeFile(join(box.project, 'package.json'), '{ "type": "module", "devDependencies": { "drive-litter": "*" } }');
  box.run('install', name, '--scope', 'project', '--apply', '--yes');
  renameSync(box.project, main);
  git('add', '--force', '.');
  git('commit', '-m', 'Start');
  git('worktree', 'add', '--detach', box.project);
  copyPackage(join(main, 'node_modules', 'drive-litter'));
}

/** How often the model heard each of SAID, and the note on a lost package. */
async function timesHeard(box) {
  const { heard } = await box.session([box.shell('git worktree prune'), box.shell('touch ran-fixed 2>nul')]);
  expect([box.has('d/app/ran-fixed'), box.has('d/app/nul')]).toEqual([true, false]);
  return [...SAID, 'package has gone'].map((words) => heard.split(words).length - 1);
}

describe.each(Object.keys(CLIENTS))('%s', (name) => {
  test("is guarded by a team's hooks in a worktree with no node_modules", async () => {
    const box = machine(name);
    joinTeam(box, name);
    rmSync(join(box.home, '.drive-litter-hooks'), { recursive: true });
    expect(await timesHeard(box)).toEqual([1, 1, 1, 0]);
  });

  test("hears once from a team's hooks and a person's, whose package has gone", async () => {
    const box = machine(name);
    joinTeam(box, name);
    box.run('install', name, '--scope', 'user', '--apply', '--yes');
    rmSync(box.installed, { recursive: true });
    expect(await timesHeard(box)).toEqual([1, 1, 1, expect.toBeOneOf(name === 'opencode' ? [0, 1] : [1])]);
  });
});
