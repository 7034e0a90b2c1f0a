// `history NAME`, `purge PATH` and `undo PATH --to`.
import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readHistory } from '../../src/remediate/store/runs.ts';
import { searchRuns } from '../../src/remediate/store/search.ts';
import { read } from '../support/choices.ts';
import { DONE, keptFor, only, openCore } from '../support/core.ts';
import { commitFile, incident, TREE } from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';
import { drivesSnapshot, gitState } from '../support/snapshot.ts';

async function cleanedTwice() {
  const box = sandbox();
  for (const path of ['D:/d/docs/Thesis.docx', 'D:/d/docs/old/thesis.docx', 'C:/tmp/cafe']) box.write(path, path);
  for (const path of ['D:/d/same/file', 'D:/same/file']) box.write(path, 'same');
  const core = await openCore(box);
  for (const path of ['D:/d', 'C:/tmp']) await core.clean([path]);
  return { box, core };
}

describe('history', () => {
  const BOTH = ['D:\\d\\docs\\Thesis.docx', 'D:\\d\\docs\\old\\thesis.docx'];

  test('finds a name, the end of a path or a whole path, in any spelling', async () => {
    const { core } = await cleanedTwice();
    const find = (typed) =>
      searchRuns(core.host, readHistory(core.host.machine), typed).matches.map(({ path }) => path);
    expect(['THESIS.docx', '*.docx'].map(find)).toEqual([BOTH, BOTH]);
    expect(['old\\thesis.docx', '/d/d/docs/old/*', 'd:\\D\\docs\\old\\thesis.docx'].flatMap(find)).toEqual(
      Array(3).fill(BOTH[1]),
    );
    expect(['docs', '*/cafe', 'thesis'].map(find)).toEqual([['D:\\d\\docs'], ['C:\\tmp\\cafe'], []]);
  });

  test('gives the run and the size, and a command that brings the match back', async () => {
    const { box, core } = await cleanedTwice();
    expect(box.run(['history', 'old/*', '--json']).json().matches).toEqual([
      { runId: core.runs()[1].runId, path: BOTH[1], bytes: 25 },
    ]);
    const [, command] = /back: drive-litter (.*)/.exec(box.run(['history', 'old/*']).stdout);
    expect(box.run([...command.split(' '), '--yes']).status).toBe(0);
    expect(readdirSync(box.at('D:/d/docs'))).toEqual(['old']);
  });
});

describe('purge PATH', () => {
  test('takes a spare part, keeps an only copy, and leaves the rest to undo', async () => {
    const { box, core } = await cleanedTwice();
    expect(await core.purgeSafely(['d:\\D\\same'])).toEqual(DONE);
    expect(await core.purgeSafely(['D:/d/docs/old'])).toEqual(keptFor('D:/d/docs/old/thesis.docx'));
    expect(box.run(['purge', 'D:/d/docs/old', '--discard-work', '--apply', '--yes']).status).toBe(0);
    expect(await core.undo(['D:/d'])).toEqual(DONE);
    expect(readdirSync(box.at('D:/d'), { recursive: true })).toHaveLength(2);
    expect(read(box, 'D:/d/docs/Thesis.docx')).toBe('D:/d/docs/Thesis.docx');
  });

  test('is exit 2 for a path that no run holds', async () => {
    const { box } = await cleanedTwice();
    const before = drivesSnapshot(box);
    const { status, stderr } = box.run(['purge', 'D:/d/same', 'D:/d/typo', '--apply', '--yes']);
    expect([status, stderr, drivesSnapshot(box)]).toEqual([2, expect.stringContaining('holds D:/d/typo'), before]);
  });

  test('frees the install in a worktree that holds work', async () => {
    const box = incident();
    commitFile(box, TREE, 'package.json', '{}');
    box.write(`${TREE}/a.txt`, 'edited');
    const state = gitState(box, TREE);
    box.write(`${TREE}/node_modules/x/package.json`, '{}');
    const core = await openCore(box);
    await core.clean([TREE]);
    expect(await core.purgeSafely([`${TREE}/a.txt`])).toEqual(keptFor(`${TREE}/a.txt`));
    expect([await core.purgeSafely([`${TREE}/node_modules`]), await core.undo()]).toEqual([DONE, DONE]);
    expect(gitState(box, TREE)).toEqual(state);
  });

  test('does not blame the first named part for an only copy in another', async () => {
    const { box } = await cleanedTwice();
    const { stdout } = box.run(['purge', 'D:/d/same', 'D:/d/docs/old']);
    expect(stdout).toMatch(/Left D:\S+ and 1 more path in run \S+ no second copy was found of 1 file/);
  });

  test('does not take a tracked node_modules for an install', async () => {
    const box = incident();
    for (const name of ['package.json', 'node_modules/x/index.js']) commitFile(box, TREE, name);
    box.write(`${TREE}/node_modules/x/patch.js`, 'mine');
    const core = await openCore(box);
    await core.clean([TREE]);
    expect(await core.purgeSafely([`${TREE}/node_modules`])).toEqual(keptFor(`${TREE}/node_modules/x/patch.js`));
  });
});

describe('undo --to', () => {
  test.each(['D:/work/new', 'C:/work/new'])('%s gets the files, and the litter is not made again', async (to) => {
    const { box, core } = await cleanedTwice();
    expect(await core.undo(['D:/d/docs/old', 'D:/d/same/*'], to)).toEqual([...DONE, ...DONE]);
    expect([read(box, `${to}/old/thesis.docx`), read(box, `${to}/file`)]).toEqual([
      'D:/d/docs/old/thesis.docx',
      'same',
    ]);
    expect([readdirSync(box.at(to)).sort(), existsSync(box.at('D:/d'))]).toEqual([['file', 'old'], false]);
    expect(await core.undo(['D:/d'], to)).toEqual(DONE);
    expect([readdirSync(box.at(`${to}/d/docs`)), existsSync(box.at('D:/.drive-litter'))]).toEqual([
      ['Thesis.docx'],
      false,
    ]);
  });

  test('overwrites nothing, and refuses a folder that would lose the files', async () => {
    const { box, core } = await cleanedTwice();
    box.write('D:/work/cafe', 'mine');
    const before = drivesSnapshot(box);
    expect(await core.undo(['C:/tmp/cafe'], 'D:/work')).toEqual(only('refused', 'nothing is ever overwritten'));
    expect(await core.undo(['D:/d/docs/Thesis.docx', 'D:/d/docs/old/*'], 'D:/work')).toEqual(
      Array(2).fill(only('refused', 'another of the named paths')).flat(),
    );
    await expect(core.undo(['C:/tmp'], 'D:/.drive-litter/x')).rejects.toThrow('into a quarantine');
    for (const to of ['', 'Q:/x', 'D:work', '%USERPROFILE%', 'D:/work/cafe/x'])
      await expect(core.undo(['C:/tmp'], to)).rejects.toThrow('--to ');
    expect(drivesSnapshot(box)).toEqual(before);
  });

  test('takes a file out of a worktree, but not the worktree', async () => {
    const box = incident();
    box.write(`${TREE}/.env`, 'KEY=1');
    const core = await openCore(box);
    await core.clean([TREE]);
    expect(await core.undo([TREE], 'D:/wt')).toEqual(only('refused', 'must go back to its own path'));
    expect([await core.undo([`${TREE}/.env`], '~'), await core.purge(false)]).toEqual([DONE, DONE]);
    expect(readFileSync(join(box.home, '.env'), 'utf8')).toBe('KEY=1');
  });
});

test("a name that could end a run's id is a path if no id ends so, and is refused if one does", async () => {
  const box = sandbox();
  for (const path of ['C:/tmp/cafe', 'C:/tmp/beef', 'C:/tmp/stays']) box.write(path, path);
  const core = await openCore(box);
  await core.clean(['C:/tmp/cafe', 'C:/tmp/beef']);
  const [{ runId }] = core.runs();
  const journal = read(box, `C:/.drive-litter/${runId}/journal.json`);
  const renamed = runId.replace(/....$/, 'beef');
  renameSync(box.at(`C:/.drive-litter/${runId}`), box.at(`C:/.drive-litter/${renamed}`));
  box.write(`C:/.drive-litter/${renamed}/journal.json`, journal.replace(runId, renamed));

  const run = (...args) => box.run(args, { cwd: box.at('C:/tmp') });
  expect(run('purge', 'beef', '--discard-work', '--apply', '--yes').stderr).toContain('may mean a run or a path');
  expect(run('history', 'cafe').stdout).toContain('C:\\tmp\\cafe');
  expect([run('undo', 'cafe', '--apply', '--yes').status, readdirSync(box.at('C:/tmp')).sort()]).toEqual([
    0,
    ['cafe', 'stays'],
  ]);
});
