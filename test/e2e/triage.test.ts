import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { addWorktree, commitFile, incident, PARENT, remove, TREE } from '../support/incident.ts';
import { messyMachine } from '../support/messy-machine.ts';
import { BUILT_COMMAND, sandbox } from '../support/sandbox.ts';
import { drivesSnapshot, snapshot } from '../support/snapshot.ts';
import { KEYS, startOnTerminal } from '../support/terminal.ts';

function triage(box, args = [], size = {}) {
  const terminal = startOnTerminal([BUILT_COMMAND, 'triage', ...args], { cwd: box.home, env: box.env, ...size });
  onTestFinished(terminal.stop);
  return terminal;
}

async function answer(terminal, ...labels) {
  for (const label of labels) await terminal.choose(label);
}

async function confirm(terminal, key = 'y') {
  await terminal.waitFor(/Yes \/ .*No/);
  await terminal.press(key);
  return terminal.exited();
}

const read = (box, path) => readFileSync(box.at(path), 'utf8');
const printedCommands = (terminal) =>
  [
    ...terminal
      .text()
      .split('as commands:')[1]
      .matchAll(/drive-litter (.+)/g),
  ].map(([, line]) => line.split(' '));

/** A spare worktree, a temp sink with one only copy, and a phantom with two twins and a start-up file. */
function smallMess() {
  const box = incident();
  box.write('C:/tmp/big.bin', 'x'.repeat(5000));
  for (const [name, days] of Object.entries({ newer: 1, older: -1 })) {
    box.write(`C:/work/${name}.txt`, 'intended\n');
    const time = Date.now() / 1000 + days * 86_400 - 60;
    utimesSync(box.write(`C:/c/work/${name}.txt`, 'litter\n'), time, time);
  }
  box.write('C:/c/work/.bashrc', 'alias ls=oops\n');
  box.daysLater(2);
  return box;
}

test('without a terminal it is exit 2, and names the commands', () => {
  const { status, stderr } = sandbox().run(['triage']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/scan PATH.*clean, rescue or ignore/)]);
});

test('the largest comes first, and only what is proven spare is ticked', async () => {
  const list = await triage(smallMess()).question();
  expect([...list.matchAll(/([◻◼]) .*?(\w:\\\w+)/g)].map(([, box, path]) => box + path)).toEqual([
    '◻C:\\tmp',
    '◼D:\\d',
    '◻C:\\c',
  ]);
});

test('every choice goes into one run, which the printed commands repeat and one undo takes back', async () => {
  const box = smallMess();
  const before = drivesSnapshot(box);
  const terminal = triage(box);
  await answer(terminal, 'C:\\tmp', 'Ignore', 'Rescue', 'See the differences');
  await terminal.waitFor(/-intended\n.*\+litter/);
  await answer(terminal, 'Keep the newer');
  await terminal.waitFor(/\.bashrc would come alive/);
  await answer(terminal, 'hold back', 'Clean it');
  await terminal.waitFor(/Yes \/ .*No/);
  expect(drivesSnapshot(box)).toEqual(before);
  expect(await confirm(terminal)).toBe(0);

  const outcome = () => [
    ...['newer', 'older'].map((name) => read(box, `C:/work/${name}.txt`)),
    ...['C:/work/.bashrc', 'C:/tmp/big.bin'].map((path) => existsSync(box.at(path))),
    box.run(['scan']).status,
  ];
  expect(outcome()).toEqual(['litter\n', 'intended\n', false, true, 0]);
  expect(box.run(['history', '--json']).json().runs).toHaveLength(1);

  box.run(['undo', '--apply', '--yes']);
  box.run(['ignore', '--remove', 'C:/tmp', '--apply', '--yes']);
  expect(drivesSnapshot(box)).toEqual(before);
  for (const command of printedCommands(terminal)) box.run([...command, '--yes']);
  expect(outcome()).toEqual(['litter\n', 'intended\n', false, true, 0]);
});

test('twins can be settled one by one, and a start-up file moves when asked for', async () => {
  const box = smallMess();
  const terminal = triage(box);
  await answer(terminal, 'C:\\tmp', 'Keep', 'Rescue', 'file by file', 'intended path', "litter's", 'Yes, move');
  expect(await confirm(terminal)).toBe(0);
  expect(['newer.txt', 'older.txt', '.bashrc'].map((name) => read(box, `C:/work/${name}`))).toEqual([
    'intended\n',
    'litter\n',
    'alias ls=oops\n',
  ]);
});

test.each([
  ['Ctrl-C in the list', [], KEYS.ctrlC],
  ['Ctrl-C in a later menu', ['C:\\tmp', 'Ignore', 'Rescue'], KEYS.ctrlC],
  ['Ctrl-C at the confirmation', ['C:\\tmp', 'Ignore', 'Clean'], KEYS.ctrlC],
  ['a no at the confirmation', ['C:\\tmp', 'Ignore', 'Clean'], 'n'],
])('%s changes nothing, and gives the cursor back', async (_, labels, key) => {
  const box = smallMess();
  const before = [drivesSnapshot(box), snapshot(box.home)];
  const terminal = triage(box);
  await answer(terminal, ...labels);
  await terminal.question();
  await terminal.press(key);

  expect(await terminal.exited()).toBe(0);
  expect(terminal.text()).toContain('Nothing was changed');
  expect(terminal.emulator._core.coreService.isCursorHidden).toBe(false);
  expect([drivesSnapshot(box), snapshot(box.home)]).toEqual(before);
});

test('a narrow window keeps each row on one line, and redraws it in place', async () => {
  const box = incident();
  const long = 'a-rather-long-name-for-a-folder';
  for (const name of [1, 2]) box.write(`${PARENT}/${long}/${long}/${name}/nul`, 'x');
  const terminal = triage(box, ['--project', PARENT], { columns: 46, rows: 14 });
  await terminal.choose('2\\nul', KEYS.space);

  expect(await terminal.question()).toMatch(/◼ +1 B {2}….*1\\nul +spare\n.*◻ +1 B {2}….*2\\nul +spare\n/);
  expect(terminal.text().match(/Tick what/g)).toHaveLength(1);
  await terminal.press(KEYS.enter);
  await answer(terminal, 'Keep');
  expect(await confirm(terminal)).toBe(0);
  expect([1, 2].map((name) => existsSync(box.at(`${PARENT}/${long}/${long}/${name}/nul`)))).toEqual([false, true]);
});

test('a name from the disk cannot steer the terminal', { skip: process.platform === 'win32' }, async () => {
  const box = sandbox();
  for (const name of ['a\x1b[2Jb', 'c']) box.write(`C:/tmp/${name}`, 'x');
  const terminal = triage(box);
  await answer(terminal, 'Look inside');
  await terminal.waitFor(/a<U\+001B>\[2Jb/);
  expect(terminal.text()).toContain('1 finding');
});

test('with --repo, a stale entry whose phantom is gone is deregistered alone', async () => {
  const box = incident();
  addWorktree(box, 'D:/wt/other');
  for (const path of ['D:/d', 'D:/wt/other']) remove(box, path);
  const terminal = triage(box, ['--repo', PARENT]);
  await answer(terminal, 'Clean', 'Keep');
  expect(await confirm(terminal)).toBe(0);

  const listed = box.git(PARENT, 'worktree', 'list');
  expect([listed.includes(TREE.slice(2)), listed.includes('wt/other')]).toEqual([false, true]);
});

test('an answer can be taken back, and the last folder typed is offered again', async () => {
  const box = sandbox();
  box.write('C:/tmp/big.txt', 'the larger');
  box.write('D:/c/small.txt', 'small');
  const terminal = triage(box, [], { columns: 80, rows: 24 });
  await answer(terminal, 'C:\\tmp', 'Clean', 'Go back', 'folder of my choice');
  await terminal.waitFor(/Into which folder/);
  for (const key of ['D:/saved', KEYS.enter]) await terminal.press(key);
  await answer(terminal, 'folder of my choice');
  await terminal.waitFor(/◆ +Into which folder.*\n.*D:\/saved/);
  await terminal.press(KEYS.enter);
  expect(await confirm(terminal), terminal.text()).toBe(0);
  expect(printedCommands(terminal)).toEqual([['rescue', 'C:/tmp', 'D:/c', '--to', 'D:/saved', '--apply']]);
});

/** With no drives: two merged worktrees that hold only `vendor/`, one whose folder is gone, and one not merged. */
function lanes() {
  const box = incident('D:/wt/open');
  commitFile(box, 'D:/wt/open', 'new.txt');
  for (const name of ['one', 'two', 'gone']) addWorktree(box, `D:/wt/${name}`);
  for (const name of ['one', 'two']) box.write(`D:/wt/${name}/vendor/built.js`, name);
  remove(box, 'D:/wt/gone');
  box.daysLater(2);
  Object.assign(box.env, { HOME: box.at('D:/'), USERPROFILE: box.at('D:/'), DRIVE_ROOT_LITTER_MOUNT_ROOT: '' });
  return box;
}

test('one answer about an ignored name holds for all worktrees, and is saved only with the plan', {
  skip: process.platform === 'win32',
}, async () => {
  const box = lanes();
  const disposable = () => box.run(['ignore', '--disposable', '--json']).json().disposable;
  const terminal = triage(box, [], { columns: 80, rows: 24 });
  await answer(terminal, 'No, decide');
  expect(await terminal.question()).toMatch(/holds only vendor\/[^]*1 of 4 ticked/);
  await terminal.press('b');
  await answer(terminal, 'call it disposable');
  expect(await terminal.question()).toContain('3 of 4 ticked');
  await answer(terminal, '', 'Keep');
  await terminal.waitFor(/vendor\/ becomes disposable[^]*Yes \//);
  expect(disposable()).toEqual([]);

  expect(await confirm(terminal), terminal.text()).toBe(0);
  expect(disposable()).toEqual(['vendor/']);
  expect(box.git(PARENT, 'worktree', 'list').match(/(?<=wt\/)\w+/g)).toEqual(['open']);
});

test('one pass takes the messy machine to a clean scan', async () => {
  const box = messyMachine();
  const terminal = triage(box, [], { columns: 160, rows: 70 });
  const wanted = [
    [/Tick (what|the worktrees)/, ''],
    [/separately/, 'Yes'],
    [/about C:\\tmp\?|about D:\\d(\\worktrees)?\?/, 'Look inside'],
    [/about C:\\tmp\\(hive|_bazel_me)/, 'Ignore'],
    [/about C:\\c\?|worktrees\\(dirty|unmerged)/, 'Rescue'],
    [/differ/, 'Keep the newer'],
    [/too\?/, 'hold back'],
    [/stays behind|about/, 'Clean'],
  ];
  for (let question; !/Yes \//.test((question = await terminal.question())); ) {
    const [heading] = question.split('\n');
    if (/about C:\\tmp\\agent-1/.test(heading)) {
      await answer(terminal, 'folder of my choice');
      await terminal.waitFor(/Into which folder/);
      await terminal.press('D:/repos');
      await terminal.press(KEYS.enter);
    } else await answer(terminal, wanted.find(([pattern]) => pattern.test(heading))[1]);
  }
  expect(await confirm(terminal), terminal.text()).toBe(0);

  expect(box.run(['scan', '--json']).json().findings).toEqual([]);
  expect(box.git('D:/repos/agent-1', 'log', '-1', '--format=%s')).toBe('agent 1 work');
  expect(read(box, 'D:/worktrees/dirty/.env')).toContain('only-copy');
  expect(existsSync(box.at('C:/Users/me/.claude/settings.json'))).toBe(false);
  expect(box.run(['undo', '--apply', '--yes']).status).toBe(0);
});
