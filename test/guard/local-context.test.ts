import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { localContext } from '../../src/guard/local-context.ts';
import { judge } from '../../src/guard/verdict.ts';
import { DEFAULT_CONFIG } from '../../src/config/load.ts';
import { callOf } from '../support/guard.ts';
import { sandbox, writeFile } from '../support/sandbox.ts';

function rulesAt({ env }, cwd, text, rules = {}) {
  const context = localContext({ env, cwd, platform: process.platform }, { ...DEFAULT_CONFIG, rules });
  return judge(callOf(text), context).findings.map(({ rule }) => rule);
}

test('only a mounted letter is a drive', () => {
  const box = sandbox('ce');
  expect(rulesAt(box, box.home, 'PS> mkdir /e/x')).toEqual(['unconverted-path']);
  expect(rulesAt(box, box.home, 'PS> mkdir /d/x')).toEqual([]);
});

test('a phantom is refused only while it holds a worktree, in any letter case', () => {
  const box = sandbox();
  box.write('D:/d/wt/a/.git', '\ufeffgitdir: D:/app/.git/worktrees/a\r\n');
  box.write('D:/d/module/.git', 'gitdir: ../.git/modules/module\n');
  box.mkdir('D:/d/clone/.git');
  symlinkSync(box.at('D:/d/wt'), box.at('D:/d/clone/link'), 'junction');
  expect(rulesAt(box, box.at('D:/'), 'rm -rf d')).toEqual(['phantom-removal']);
  expect(rulesAt(box, 'C:\\', 'PS> rm -Recurse d:\\D\\WT')).toEqual(['phantom-removal']);
  expect(rulesAt(box, box.at('D:/d'), 'rm -rf module clone clone/link missing')).toEqual([]);
});

test('a sourced file is read from the folder that the command is in, however it was saved', () => {
  const box = sandbox();
  box.write('D:/app/env.sh', Buffer.from('\ufeffif a; then\r\nexport MSYS_NO_PATHCONV=1\r\nfi\r\n', 'utf16le'));
  writeFile(`${box.home}/local.sh`, 'export MSYS_NO_PATHCONV=1');
  expect(rulesAt(box, box.at('D:/'), 'cd app && . ./ENV.sh')).toEqual(['exported-suppressor']);
  expect(rulesAt(box, box.home, 'source local.sh')).toEqual(['exported-suppressor']);
  expect(rulesAt(box, box.at('D:/'), '. ./env.sh; source app')).toEqual([]);
});

test('a file that sources itself is read once', () => {
  const box = sandbox();
  box.write('D:/loop.sh', '[ -n "$done" ] || . ./loop.sh');
  expect(rulesAt(box, box.at('D:/'), '. ./loop.sh')).toEqual([]);
});

test('a resolved file target and a nested worktree are judged by what is on disk', () => {
  const box = sandbox();
  box.mkdir('D:/app/.git');
  const nested = { 'worktree-inside-repo': 'deny' };
  expect(rulesAt(box, 'C:\\', 'Write C:\\d\\app\\a.ts')).toEqual(['unconverted-path']);
  expect(rulesAt(box, 'C:\\', 'Write C:\\d\\other\\a.ts')).toEqual([]);
  expect(rulesAt(box, 'D:\\app', 'git worktree add wt/a', nested)).toEqual(['worktree-inside-repo']);
  expect(rulesAt(box, 'D:\\app', 'git worktree add ../a', nested)).toEqual([]);
});
