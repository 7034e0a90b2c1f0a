// The path says what it is.
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { describe, expect, test } from 'vitest';
import { carryOut, planOf } from '../support/choices.ts';
import { ADMIN, addWorktree, commitFile, incident, PARENT } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';

const LANE = 'D:/wt/a';
const cleaning = (...paths: string[]) => [{ action: 'clean', paths } as const];
const from = (box, cwd: string) => ({ ...box, home: box.at(cwd) });

describe('clean', () => {
  test('takes project litter, a worktree and a phantom in one run', async () => {
    const box = incident(LANE);
    for (const path of [`${PARENT}/lib/nul`, `${PARENT}/nul`, 'D:/d/x']) box.write(path);
    const run = await carryOut(from(box, `${PARENT}/lib`), cleaning('nul', LANE, 'D:/d'));
    expect(run.done).toEqual(['D:\\repos\\app\\lib\\nul', 'D:\\d', 'D:\\wt\\a']);
    expect([existsSync(box.at(ADMIN)), existsSync(box.at(`${PARENT}/nul`))]).toEqual([false, true]);
    await run.expectUndone();
  });

  test.each([
    [[`${PARENT}/%TEMP%/x`], ['D:\\repos\\app\\%TEMP%\\x']],
    [[`${PARENT}/*`], ['D:\\repos\\app\\%TEMP%']],
    [['D:/plain/$null'], ['D:\\plain\\$null']],
    [['D:/wt/*'], ['D:\\wt\\a']],
    [[`${LANE}/nul`], ['D:\\wt\\a\\nul']],
    [[`${LANE}/nul`, LANE], ['D:\\wt\\a']],
  ])('%j is %j', async (paths, taken) => {
    const box = incident(LANE);
    for (const path of [`${PARENT}/%TEMP%/x`, 'D:/plain/$null', `${LANE}/nul`, 'D:/wt/mine/x']) box.write(path);
    expect((await planOf(box, cleaning(...paths))).plan.items.map(({ path }) => path)).toEqual(taken);
  });

  test.each([
    ['its entry', ADMIN],
    ['its gitfile', `${LANE}/.git`],
  ])('takes what is left of a worktree without %s', async (_, lost) => {
    const box = incident(LANE);
    addWorktree(box, 'D:/wt/b');
    rmSync(box.at(lost), { recursive: true });
    expect((await carryOut(from(box, PARENT), cleaning(LANE))).done).toEqual(['D:\\wt\\a']);
  });

  test.each([
    ['.', 'not a finding'],
    ['a.txt', 'not a finding'],
    ['lib', 'not a finding'],
    [`${LANE}/lib`, 'not a finding'],
    ['D:/wt/mine', 'not a finding'],
    ['D:/link', 'not a finding'],
    ['aux.c', 'tracked by git'],
    ['D:/other/nul', 'not a finding'],
  ])('refuses %s', async (path, message) => {
    const box = incident(LANE);
    commitFile(box, PARENT, 'aux.c');
    for (const file of ['D:/wt/mine/x', 'D:/other/nul']) box.write(file, 'mine');
    box.git('D:/other', 'init');
    box.write('D:/other/.drive-litter.json', '{ "ignore": ["nul"] }');
    symlinkSync(box.at(LANE), box.at('D:/link'), 'junction');
    await expect(planOf(from(box, PARENT), cleaning(path))).rejects.toThrow(message);
  });

  test('needs no drives for litter in a project, and a plain undo brings it back', () => {
    const box = incident(LANE);
    const nul = box.write(`${PARENT}/nul`, 'output');
    const options = { cwd: box.at(PARENT), env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' } };
    const after = (...args) => [box.run([...args, '--apply', '--yes'], options).status, existsSync(nul)];
    expect([after('clean', 'nul'), after('undo')]).toEqual([
      [0, false],
      [0, true],
    ]);
  });
});

describe('scan', () => {
  test('searches a project, looks into a worktree, and refuses anything else', () => {
    const box = incident(LANE);
    for (const path of [`${PARENT}/lib/nul`, `${LANE}/con`, 'D:/plain/x']) box.write(path);
    const scan = (cwd: string, ...args: string[]) => box.run(['scan', ...args, '--json'], { cwd: box.at(cwd) });
    const kinds = (cwd: string, path: string) =>
      scan(cwd, path)
        .json()
        .findings.map(({ kind }) => kind);
    expect([kinds(PARENT, '.'), kinds('D:/', `${PARENT}/lib/nul`), kinds(LANE, '.'), kinds('D:/', LANE)]).toEqual([
      ['reserved-name'],
      ['reserved-name'],
      ['reserved-name'],
      ['worktree'],
    ]);
    expect(scan(PARENT, '.', '--staged').status).toBe(0);
    const others = [['D:/plain'], ['.'], [`${PARENT}/a.txt`], [PARENT, LANE]];
    expect(others.map((paths) => scan('D:/', ...paths).status)).toEqual([2, 2, 2, 2]);
  });

  test('hints at commands that run', () => {
    const box = incident(LANE);
    const cwd = box.at(PARENT);
    const hints = [
      ['clean', 'a.txt'],
      ['clean', 'a.txt', '--project', '.'],
      ['scan', '--staged'],
    ].flatMap((args) => box.run(args, { cwd }).stderr.match(/(?<=: drive-litter ).*/g) ?? []);
    expect(hints.map((hint) => box.run(hint.split(' '), { cwd }).status)).toEqual([0, 0, 0]);
  });

  test('says in its document where, when and by which version it was made', () => {
    const box = sandbox();
    const { machine, scannedAt, version } = box.run(['scan', '--json']).json();
    expect([machine, version]).toEqual([hostname(), box.run(['--version']).stdout.trim()]);
    expect(Math.abs(Date.now() - Date.parse(scannedAt))).toBeLessThan(600_000);
  });

  test('names the files of a small phantom, and counts the ignored paths', () => {
    const box = sandbox();
    for (const path of ['D:/d/out/report.txt', 'C:/tmp/a', 'C:/tmp/kept-1', 'C:/tmp/kept-2']) box.write(path);
    box.config({ ignore: ['C:/tmp/kept-*'] });
    const { stdout } = box.run(['scan']);
    expect(stdout).toMatch(/It holds out\\report\.txt\.[^]*Skipped 2 paths that your settings ignore/);
    expect(stdout).not.toContain('kept-2');
  });

  test('ends a long report with a summary and one command', () => {
    const box = incident();
    box.write('D:/d/wt/a/new', 'work');
    for (const path of ['C:/c/x', 'C:/d/x', 'D:/c/x', 'C:/tmp/x', 'D:/tmp/x', 'C:/mnt/d/x']) box.write(path);
    const { stdout } = box.run(['scan']);
    expect(stdout).toContain('Deregister 1 worktree before removing anything');
    expect(stdout).toMatch(
      /7 findings on C:, D:\.\n {2}1 is .*\n {2}6 are of low confidence.*\n {2}1 git checkout .*\n.*\n.*triage\n$/,
    );
    expect(stdout.match(/drive-litter \w+/g)).toEqual(['drive-litter triage']);
  });
});
