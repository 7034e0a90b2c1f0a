// test/fixtures/guard-cases.jsonl holds model-labelled cases of each kind of mistake that agents were seen to make, and
// look-alikes. A row may also give the hook's `action` and the `fix`.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/config/load.ts';
import { localContext } from '../../src/guard/local-context.ts';
import { judge } from '../../src/guard/verdict.ts';
import { sandbox } from '../support/sandbox.ts';

const cases = readFileSync('test/fixtures/guard-cases.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

const DECISIONS = { flag: ['warn', 'deny'], 'not-deny': ['allow', 'warn'] };

const COMMIT = 'git init -q "$P" && git -C "$P" -c user.name=a -c user.email=a@a commit -q --allow-empty -m a';

/** `stage` only prepares the temporary drives. A case's `command` is text, and is never run. */
function verdictOn({ tool = 'Bash', command, stage, config }, options = {}) {
  const box = sandbox();
  const [home, cwd] = [box.at('C:/Users/me'), box.at('C:/Users/me/app')];
  box.mkdir('C:/Users/me/app');
  const TEMP = box.at('C:/Users/me/Temp');
  box.mkdir('C:/Users/me/Temp');
  const places = { M: box.env.DRIVE_ROOT_LITTER_MOUNT_ROOT, P: cwd, TEMP };
  if (stage) execFileSync('sh', ['-ec', `${COMMIT}; ${stage}`], { env: { ...box.env, ...places } });
  const environment = { env: { ...box.env, HOME: home, TEMP }, cwd, platform: process.platform };
  const context = localContext(environment, { ...DEFAULT_CONFIG, ...config }, options);
  const text = command.replace('$M', places.M);
  const verdict = judge(tool === 'Write' ? { filePath: text } : { shell: tool.toLowerCase(), command: text }, context);
  return { ...verdict, fix: verdict.findings[0]?.fix?.replace(places.M, '$M') };
}

describe.skipIf(process.platform === 'win32')('on a disk', () => {
  test.each(cases.map((row) => [row.kind, row.expect, row.command, row]))(
    '%s: %s %j',
    (_kind, _expected, _command, row) => {
      const { decision, action, fix = null } = verdictOn(row);
      expect(DECISIONS[row.expect] ?? [row.expect]).toContain(decision);
      expect({ action, fix }).toEqual({ action: row.action ?? action, fix: 'fix' in row ? row.fix : fix });
    },
  );

  test.each([
    ['rm -rf /c/tmp/a', 'git clone -q "$P" "$M/c/tmp/a"', 'deny', 'drive-litter clean C:/tmp/a'],
    ['trash /d/d', 'git clone -q "$P" "$M/d/d/a"', 'deny', 'drive-litter clean D:/d'],
    ['rm -rf /d/a', 'git clone -q "$P" "$M/d/a"', 'allow', undefined],
    ['git worktree remove D:/d/a', 'git -C "$P" worktree add -q --detach "$M/d/d/a"', 'allow', undefined],
    [
      'rm -rf ../wt',
      'git -C "$P" worktree add -q --detach ../wt',
      'warn',
      'drive-litter clean --worktree C:/Users/me/wt',
    ],
    [
      'git worktree remove ../wt',
      'git -C "$P" worktree add -q --detach ../wt; ln -s .git "$P/../wt/in"',
      'allow',
      undefined,
    ],
    ['rm -r .drive-litter/r', 'mkdir -p "$P/.drive-litter/r"', 'deny', 'drive-litter purge --older-than 30d'],
  ])('%s, after %s', (command, stage, decision, fix) => {
    expect(verdictOn({ command, stage })).toMatchObject({ decision, fix });
  });

  test.each([
    ['/tmp/notes.txt', 'allow', undefined],
    ['/home/me/a', 'allow', undefined],
    ['$M/d/a.txt', 'allow', undefined],
    ['$M/c/d/a.txt', 'deny', '$M/d/a.txt'],
    ['nul', 'deny', undefined],
  ])('under WSL a file tool takes %s for a Linux path', (command, decision, fix) => {
    expect(verdictOn({ tool: 'Write', command }, { assumesWindows: false })).toMatchObject({ decision, fix });
  });
});
