// `npm run differential` on a copy of this project, with one rule emptied in the base and another in the branch.
import { cpSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import spawn from 'cross-spawn';
import { expect, test } from 'vitest';
import { sandbox, writeFile } from '../support/sandbox.ts';

const COPIED = ['.ci', 'bench', 'bin', 'scripts', 'src', 'package.json', 'package-lock.json', 'tsconfig.json'];

const emptiedRule = (name, kind) =>
  `export const ${name} = { kind: '${kind}', level: 'off', summary: '', check: () => [] };`;

function plantedProject() {
  const box = sandbox();
  const write = (path, content) => writeFile(box.at(`D:/project/${path}`), content);
  for (const path of COPIED) cpSync(path, box.at(`D:/project/${path}`), { recursive: true });
  write('.ci/dropped-refusals.jsonc', '[]');
  write('test/corpus/bash.jsonl', '"git status"\n"make 2>nul"\n"touch /c/tmp/x"');
  write('test/corpus/powershell.jsonl', '"git status"\n"git reset --hard"');
  write('test/corpus/other-tools.jsonl', '{"tool": "Write", "file_path": "D:/work/app/a.ts"}');
  write('src/guard/rules/nul-redirect.ts', emptiedRule('nulRedirect', 'litter'));
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Base']]) box.git('D:/project', ...args);

  write('src/guard/rules/nul-redirect.ts', readFileSync('src/guard/rules/nul-redirect.ts'));
  write('src/guard/policy/dangerous-git.ts', emptiedRule('dangerousGit', 'policy'));
  write('test/corpus/powershell.jsonl', '"git status"');
  symlinkSync(realpathSync('node_modules'), box.at('D:/project/node_modules'), 'junction');

  // Either setting would let `touch /c/tmp/x` through, if it were inherited.
  const config = box.config({ rules: { 'drive-root-tmp': 'off' } });
  const env = {
    ...box.env,
    DRIVE_ROOT_LITTER_IGNORE_SINKS: 'tmp',
    DRIVE_LITTER_CONFIG: config,
    npm_config_update_notifier: 'false',
  };
  const run = (ref) =>
    spawn.sync('npm', ['run', '--silent', 'differential', '--', ref], {
      cwd: box.at('D:/project'),
      env,
      encoding: 'utf8',
    });
  return { write, run, worktrees: () => box.git('D:/project', 'worktree', 'list').split('\n') };
}

/** Each row's cells, base refusals, branch refusals, losses and gains. */
function rowsOf(stdout) {
  const rows = stdout.split('\n').map((line) => line.split('|').slice(1, -1));
  return Object.fromEntries(rows.map(([name = '', ...counts]) => [name.trim(), counts.map(Number)]));
}

test('fails on a lost refusal, even one deleted from the corpus, and each side runs its own code', () => {
  const project = plantedProject();
  const { status, stdout, stderr } = project.run('HEAD');
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
  expect(rowsOf(stdout)).toMatchObject({
    'dangerous-git': [6, 1, 0, 1, 0],
    'nul-redirect': [6, 0, 1, 0, 1],
    'drive-root-tmp': [6, 1, 1, 0, 0],
    'with allow tokens': [62, 62, 31, 31, 0],
    'hook, default config': [6, 1, 2, 0, 1],
    'hook, policy and correcting': [1, 1, 0, 1, 0],
  });
  expect(stdout).toContain('33 cells lost.');
  expect(project.worktrees()).toHaveLength(1);
});

test('passes once the loss is listed with its reason', () => {
  const project = plantedProject();
  const entry = { tool: 'PowerShell', command: 'git reset --hard', rule: 'dangerous-git', reason: 'Planted' };
  project.write('.ci/dropped-refusals.jsonc', JSON.stringify([entry]));
  expect(project.run('HEAD')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Dropped on purpose: dangerous-git on "git reset --hard": Planted'),
  });
});

test('exits 2 on a base that is not in the repository', () => {
  expect(plantedProject().run('v0.0.0')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('This repository has no commit v0.0.0'),
  });
});
