import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { windowsDrive } from '../support/windows.ts';

const APPLY = ['--older-than', '0s', '--apply', '--yes', '--json'];

/** `done` is squashed, `open` is not merged, and `half` is what `git worktree remove` leaves when a file is held. */
function lanes() {
  const drive = windowsDrive();
  const commit = (folder: string, name: string) => {
    drive.write(`${folder}/${name}`, `${name}\n`);
    drive.git(folder, 'add', '.');
    drive.git(folder, 'commit', '-m', name);
  };
  drive.git('.', 'init', '--initial-branch=main', 'repo');
  commit('repo', 'a.txt');
  for (const name of ['done', 'open']) {
    drive.git('repo', 'worktree', 'add', `../wt/${name}`);
    commit(`wt/${name}`, `${name}.txt`);
  }
  commit('repo', 'done.txt');
  drive.git('repo', 'branch', 'half');
  drive.write('wt/half/a.txt', 'a.txt\n');
  function run(...args: string[]) {
    const result = drive.run(args);
    expect(result, result.stdout + result.stderr).toMatchObject({ status: 0 });
    return result.json();
  }
  return { drive, run, root: `${drive.letter}:\\` };
}

test('finished worktrees and a leftover are found, cleaned, brought back and purged', () => {
  const { drive, run, root } = lanes();
  const listed = run('worktrees', root, '--json').worktrees;
  expect(Object.fromEntries(listed.map(({ path, keptBecause }) => [path.slice(root.length), keptBecause]))).toEqual({
    'wt\\done': ['recent'],
    'wt\\open': ['unmerged', 'recent'],
    'wt\\half': ['leftover'],
  });

  const present = () => ['done', 'open', 'half'].filter((name) => drive.exists(`wt/${name}`));
  const { runId } = run('clean', '--merged', root, '--delete-branch', ...APPLY);
  expect(present()).toEqual(['open', 'half']);
  drive.git('repo', 'worktree', 'prune');
  drive.git('repo', 'prune', '--expire=now');
  run('undo', runId, ...APPLY.slice(2));
  expect(drive.git('wt/done', 'status', '--porcelain', '--branch')).toBe('## done');

  const last = run('clean', '--worktree', `${root}WT\\Done`, `${root}wt\\half`, ...APPLY.slice(2));
  run('purge', last.runId, ...APPLY.slice(2));
  expect([present(), drive.exists('.drive-litter')]).toEqual([['open'], false]);
});

test("the guide's pipeline gathers the scans", () => {
  const drive = windowsDrive();
  drive.write('scans/one.json', drive.run(['scan', '--json', '--drives', drive.letter]).stdout);
  const [pipeline] = /Get-ChildItem[^`]*/.exec(readFileSync('docs/guide/run-it-unattended.md', 'utf8'));
  const script = pipeline.trim().replace('\\\\server\\litter', `${drive.letter}:\\scans`);
  drive.powershell(`${script} | Out-String -Width 200 | Set-Content ${drive.letter}:\\table.txt`);
  expect(readFileSync(drive.at('table.txt'), 'utf8')).toMatch(
    /^machine .* status +findings\s+[- ]+\s+\S.* clean +0\s*$/m,
  );
});
