import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { incident, TREE } from '../support/incident.ts';
import { BUILT_COMMAND, sandbox } from '../support/sandbox.ts';
import { drivesSnapshot } from '../support/snapshot.ts';
import { KEYS, startOnTerminal } from '../support/terminal.ts';

async function ask(box, ...args) {
  const terminal = startOnTerminal([BUILT_COMMAND, ...args, '--apply'], { cwd: box.home, env: box.env });
  onTestFinished(terminal.stop);
  await terminal.waitFor(/Yes.*No/);
  return terminal;
}

const cleaned = (box) => box.run(['clean', 'D:/d', '--apply', '--yes']);

test.each([
  ['n', 'n'],
  ['Enter', KEYS.enter],
  ['Ctrl-C', KEYS.ctrlC],
])('%s at the question changes nothing', async (_, key) => {
  const box = incident();
  const before = drivesSnapshot(box);
  const terminal = await ask(box, 'clean', 'D:/d');
  await terminal.press(key);

  expect(await terminal.exited()).toBe(0);
  expect(terminal.text()).toMatch(/D:\\d[^]*Nothing was changed/);
  expect(drivesSnapshot(box)).toEqual(before);
});

test.each([
  [['clean', 'D:/d'], () => {}, TREE, false],
  [['rescue', 'D:/d'], () => {}, 'D:/wt/a', true],
  [['undo'], cleaned, TREE, true],
  [['purge', '--older-than', '0s'], cleaned, 'D:/.drive-litter', false],
])('%j waits for a yes', async (args, prepare, path, existsAfter) => {
  const box = incident();
  prepare(box);
  const terminal = await ask(box, ...args);
  expect(existsSync(box.at(path))).toBe(!existsAfter);
  await terminal.press('y');

  expect(await terminal.exited()).toBe(0);
  expect(existsSync(box.at(path))).toBe(existsAfter);
});

test.each([
  [['clean', 'D:/d'], () => {}],
  [['purge', '--older-than', '0s'], cleaned],
])('the question of %j says how many files have no second copy', async (args, prepare) => {
  const box = incident();
  box.write('D:/d/wt/notes.txt', 'only here');
  prepare(box);
  expect((await ask(box, ...args)).text()).toMatch(/notes\.txt[^]*1 file[^\n]*\n.*Yes/);
});

test('work that appears while the question is open stops a clean', async () => {
  const box = incident();
  const terminal = await ask(box, 'clean', 'D:/d');
  box.write(`${TREE}/late.txt`, 'written meanwhile');
  const before = drivesSnapshot(box);
  await terminal.press('y');

  expect(await terminal.exited()).toBe(2);
  expect(terminal.text()).toContain('Things changed while the question was open');
  expect(drivesSnapshot(box)).toEqual(before);
});

test.each([[[]], [['--safe']]])('a second copy that goes while the question is open stops purge %j', async (flags) => {
  const box = incident();
  for (const folder of ['D:/d', 'D:']) box.write(`${folder}/wt/notes.txt`, 'twice');
  cleaned(box);
  const terminal = await ask(box, 'purge', '--older-than', '0s', ...flags);
  box.write('D:/wt/notes.txt', 'overwritten');
  const before = drivesSnapshot(box);
  await terminal.press('y');

  expect(await terminal.exited()).toBe(2);
  expect(drivesSnapshot(box)).toEqual(before);
});

function cleanedWithOnlyCopy() {
  const box = sandbox();
  for (const path of ['D:/d/same/file', 'D:/same/file', 'D:/d/thesis/one.md']) box.write(path, path.slice(-9));
  box.run(['clean', 'D:/d/*', '--apply', '--yes']);
  return box;
}

const heldBy = (box) =>
  box
    .run(['history', '--json'])
    .json()
    .runs.flatMap(({ paths }) => paths);

test.each([
  ['Enter keeps', KEYS.enter, 1, ['D:\\d\\thesis']],
  ['y deletes', 'y', 0, []],
])('purge asks apart about only copies, and %s them', async (_, key, status, left) => {
  const box = cleanedWithOnlyCopy();
  const terminal = await ask(box, 'purge', '--older-than', '0s');
  expect(terminal.text()).not.toContain('thesis');
  await terminal.press('y');
  await terminal.waitFor(/Freed 9 B[^]*thesis\\one\.md[^]*Yes.*No/);
  await terminal.press(key);
  expect([await terminal.exited(), heldBy(box)]).toEqual([status, left]);
});

test('purge --safe does not ask about them', async () => {
  const box = cleanedWithOnlyCopy();
  const terminal = await ask(box, 'purge', '--older-than', '0s', '--safe');
  await terminal.press('y');
  expect([await terminal.exited(), heldBy(box)]).toEqual([1, ['D:\\d\\thesis']]);
});
