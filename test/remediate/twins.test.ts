import { chmodSync, existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configurationRole } from '../../src/remediate/planning/configuration-files.ts';
import { carryOut, planOf, read } from '../support/choices.ts';
import { DONE, only } from '../support/core.ts';
import { commitFile, makeRepository } from '../support/incident.ts';
import { sandbox, writeFile } from '../support/sandbox.ts';

const DAY = 86_400;

function twin(box, phantom: string, name: string, [litter, litterDay], [intended, intendedDay]) {
  utimesSync(box.write(`${phantom}/app/${name}`, litter), litterDay * DAY, litterDay * DAY);
  utimesSync(box.write(`D:/app/${name}`, intended), intendedDay * DAY, intendedDay * DAY);
}

function threeTwins(phantom: string) {
  const box = sandbox();
  twin(box, phantom, 'newer', ['litter', 9], ['intended', 2]);
  twin(box, phantom, 'older', ['litter', 2], ['intended', 5]);
  twin(box, phantom, 'endings', ['a\nb\n', 9], ['a\r\nb\r\n', 2]);
  return box;
}

function deleteOnPurpose(box, name: string) {
  commitFile(box, 'D:/app', name);
  box.git('D:/app', 'rm', name);
  box.git('D:/app', 'commit', '-m', 'Drop it');
}

test('the plan says what becomes of a missing file and of an identical one', () => {
  const box = sandbox();
  twin(box, 'D:/d', 'same', ['x', 9], ['x', 2]);
  box.write('D:/d/app/new');
  const { stdout } = box.run(['rescue', 'D:/d']);
  expect(stdout).toMatch(/What is missing is moved there\.\n {2}Of two identical files, the litter's goes to the/);
  expect(stdout).not.toContain('differ');
});

describe.each([
  ['on one drive', 'D:/d'],
  ['across drives', 'C:/d'],
])('%s', (_, phantom) => {
  test.each([
    ['litter', ['litter', 'litter', 'a\nb\n']],
    ['intended', ['intended', 'intended', 'a\r\nb\r\n']],
    ['newer', ['litter', 'intended', 'a\r\nb\r\n']],
  ] as const)('--prefer %s settles every twin, also where only line endings differ', async (prefer, contents) => {
    const box = threeTwins(phantom);
    const run = await carryOut(box, [{ action: 'rescue', paths: [phantom], prefer }]);
    expect(['newer', 'older', 'endings'].map((name) => read(box, `D:/app/${name}`))).toEqual(contents);
    expect([run.left, existsSync(box.at(phantom))]).toEqual([[], false]);
    expect(run.resultText).toMatch(/^Rescued/);
    await run.expectUndone();
  });

  test.each(['litter', 'intended'] as const)('the loser of --prefer %s is work for purge', async (prefer) => {
    const box = sandbox();
    twin(box, phantom, 'file', ['litter', 9], ['intended', 2]);
    const { core } = await carryOut(box, [{ action: 'rescue', paths: [phantom], prefer }]);
    expect(await core.purge(false)).toContainEqual(only('refused', '--discard-work')[0]);
    expect(await core.purge(true)).toContainEqual(DONE[0]);
    expect(read(box, 'D:/app/file')).toBe(prefer);
  });

  test('--hold-back leaves configuration and deleted files, however deep in a missing folder', async () => {
    const box = sandbox();
    makeRepository(box, 'D:/app');
    deleteOnPurpose(box, 'old/deep/dead.ts');
    for (const name of ['old/deep/dead.ts', 'old/deep/new.ts', 'old/other/x', 'tool/.claude/settings.json', 'tool/y'])
      box.write(`${phantom}/app/${name}`, name);
    const run = await carryOut(box, [{ action: 'rescue', paths: [phantom], holdBack: true }]);

    const inLitter = (name: string) => `${phantom}/app/${name}`.replaceAll('/', '\\');
    expect(run.left).toEqual([inLitter('old/deep/dead.ts'), inLitter('tool/.claude/settings.json')]);
    const names = ['old/deep/new.ts', 'old/other/x', 'tool/y', 'old/deep/dead.ts', 'tool/.claude'];
    expect(names.filter((name) => existsSync(box.at(`D:/app/${name}`)))).toEqual(names.slice(0, 3));
    await run.expectUndone();
  });
});

test('the plan says how each twin differs, and never calls a tree with one left in it rescued', async () => {
  const box = threeTwins('D:/d');
  makeRepository(box, 'D:/app');
  const old = commitFile(box, 'D:/app', 'Post.md', 'draft\n');
  commitFile(box, 'D:/app', 'Post.md', 'final\n');
  box.write('D:/d/app/post.md', 'draft\r\n');
  box.write('D:/d/app/missing');
  const run = await carryOut(box, [{ action: 'rescue', paths: ['D:/d'] }]);

  expect(run.text).toContain('at D:\\app\\endings: only the line endings differ');
  expect(run.text).toContain("at D:\\app\\newer: the litter's is newer by 7 days");
  expect(run.text).toContain("at D:\\app\\older: the litter's is older by 3 days");
  expect(run.text).toContain(`equals the file in commit ${old.slice(0, 7)} "Change Post.md"`);
  expect(run.resultText).toBe('Moved only part of D:\\d: 4 paths are still there.');
  await run.expectUndone();
});

test('--prefer settles neither a tie nor a folder against a file', async () => {
  const box = sandbox();
  twin(box, 'D:/d', 'tie', ['litter', 2], ['intended', 2]);
  box.write('D:/d/app/clash', 'a file');
  box.write('D:/app/clash/inside');
  const { plan } = await planOf(box, [{ action: 'rescue', paths: ['D:/d'], prefer: 'newer' }]);
  expect([plan.items, plan.refusals]).toEqual([
    [],
    [...only('refused', '--to'), ...only('refused', 'neither is newer')],
  ]);
});

test('without --hold-back the plan warns, and the files move', async () => {
  const box = sandbox();
  makeRepository(box, 'D:/app');
  deleteOnPurpose(box, 'gone/dead.ts');
  deleteOnPurpose(box, 'back.ts');
  commitFile(box, 'D:/app', 'back.ts');
  for (const name of ['app/gone/dead.ts', 'app/back.ts', 'home/me/.bashrc']) box.write(`D:/d/${name}`, 'back.ts\n');
  const run = await carryOut(box, [{ action: 'rescue', paths: ['D:/d'] }]);

  expect(run.text.match(/Warning.*/g)).toEqual([
    expect.stringMatching(/D:\\app\\gone\\dead\.ts was deleted on purpose, in commit \w{7} "Drop it"/),
    'Warning: D:\\home\\me\\.bashrc would come alive as configuration (a shell start-up file).',
  ]);
  expect([run.left, existsSync(box.at('D:/home/me/.bashrc'))]).toEqual([[], true]);
  await run.expectUndone();
});

test('a deletion is found among more files than a command line holds', async () => {
  const box = sandbox();
  makeRepository(box, 'D:/app');
  deleteOnPurpose(box, 'lib/[dead].ts');
  for (const name of ['[dead].ts', 'd.ts', ...Array(60).keys()]) box.write(`D:/d/app/lib/${name}`);
  const { text } = await planOf(box, [{ action: 'rescue', paths: ['D:/d'] }]);
  expect(text.match(/Warning: \S+/g)).toEqual(['Warning: D:\\app\\lib\\[dead].ts']);
});

test('a history that git cannot read is said to be unread', async () => {
  const box = sandbox();
  makeRepository(box, 'D:/app');
  box.write('D:/app/.git/config', '[broken');
  box.write('D:/d/app/new');
  expect((await planOf(box, [{ action: 'rescue', paths: ['D:/d'] }])).text).toContain(
    'The history of D:\\app could not be read',
  );
});

test.each([
  ['C:\\Users\\me\\.claude\\settings.local.json', "an agent's settings"],
  ['/home/me/.codex/config.toml', "an agent's settings"],
  ['D:\\app\\AGENTS.md', "an agent's instructions"],
  ['C:\\Users\\me\\Documents\\PowerShell\\Microsoft.PowerShell_profile.ps1', 'a shell start-up file'],
  ['D:\\app\\.git\\hooks\\pre-commit', 'a git hook'],
  ['D:\\app\\.git\\hooks\\pre-commit.sample', undefined],
  ['C:\\Users\\me\\.claude\\projects\\p\\session.jsonl', undefined],
  ['D:\\app\\src\\user.profile', undefined],
])('%s acts as %s', (path, role) => {
  expect(configurationRole(path)).toBe(role);
});

describe('--diff', () => {
  test('shows each twin, with its control characters made harmless, in text and in JSON', () => {
    const box = sandbox();
    twin(box, 'D:/d', 'text', ['same\r\n\tnew \x1b[2J\r\n', 2], ['same\nold\n', 1]);
    twin(box, 'D:/d', 'binary', ['\0a', 2], ['\0b', 1]);
    const diff = [
      '--- D:\\app\\text',
      '+++ D:\\d\\app\\text',
      '@@ -1,2 +1,2 @@',
      ' same',
      '-old',
      '+    new <U+001B>[2J',
    ];
    const { stdout, status } = box.run(['rescue', 'D:/d', '--diff']);
    expect([status, stdout]).toEqual([1, expect.stringContaining(diff.join('\n'))]);
    expect(stdout).toContain('The files differ, and are not text.');
    expect(box.run(['rescue', 'D:/d', '--diff', '--json']).json().items[1].comparisons).toMatchObject([
      { status: 'different', difference: { lineEndingsOnly: false, newerByMs: DAY * 1000, oldCommit: null }, diff },
    ]);
  });

  test.skipIf(process.platform === 'win32')('runs no program that the repository configures', () => {
    const box = sandbox();
    makeRepository(box, 'D:/app');
    box.write('D:/d/app/a.txt', 'other\n');
    const [program, trace] = [join(box.home, 'program'), join(box.home, 'ran')];
    chmodSync(writeFile(program, `#!/bin/sh\ntouch '${trace}'\n`), 0o755);
    box.write('D:/app/.gitattributes', '* diff=ours filter=ours\n');
    for (const key of ['diff.external', 'diff.ours.command', 'diff.ours.textconv', 'filter.ours.clean', 'core.pager'])
      box.git('D:/app', 'config', key, program);
    expect(box.run(['rescue', 'D:/d', '--diff'], { cwd: box.at('D:/app') }).stdout).toContain('-a.txt\n+other');
    expect(existsSync(trace)).toBe(false);
  });
});

test('a git hook in a phantom is held back, and can then be cleaned by its name', async () => {
  const box = sandbox();
  makeRepository(box, 'D:/app');
  for (const name of ['.git/hooks/pre-push', 'new']) box.write(`D:/d/app/${name}`, name);
  const run = await carryOut(box, [{ action: 'rescue', paths: ['D:/d'], holdBack: true }]);
  expect([run.left, run.text]).toEqual([
    ['D:\\d\\app\\.git\\hooks\\pre-push'],
    expect.stringContaining('(a git hook)'),
  ]);
  expect((await planOf(box, [{ action: 'clean', paths: run.left }])).plan.items).toHaveLength(1);
  await run.expectUndone();
});

test('many warnings are cut short, and the files that are held back share one sentence', async () => {
  const box = sandbox();
  for (let number = 0; number < 25; number++) box.write(`D:/d/app/.claude/commands/${number}.md`);
  const { text } = await planOf(box, [{ action: 'rescue', paths: ['D:/d'], holdBack: true }]);
  expect(text).toMatch(
    /^Left 25 files in D:\\d: they are held back.*(\n {2}Warning.*){20}\n {2}--verbose lists 5 more warnings\./,
  );
});
