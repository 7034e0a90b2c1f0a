import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { askLsof, findHolders, holderFinder } from '../../src/host/processes.ts';
import { temporaryFolder } from '../support/sandbox.ts';

const TREE = 'D:\\wt\\a';
const FAMILY = [
  { pid: 1, parentPid: 2, name: 'terminal' },
  { pid: 2, parentPid: 1, name: 'bash', commandLine: 'bash -c "drive-litter clean D:/wt/a"' },
  { pid: 3, parentPid: 2, name: 'node', commandLine: 'node drive-litter.cjs clean D:/wt/a', cwd: TREE },
  { pid: 4, parentPid: 3, name: 'git', cwd: TREE },
];
const holds = (other: object) =>
  holderFinder([...FAMILY, { pid: 9, name: 'other', ...other }], 3, 'win32')(TREE).map(({ pid }) => pid);

test.each([
  { cwd: 'd:\\WT\\a' },
  { cwd: 'D:\\wt\\a\\src' },
  { program: 'D:\\wt\\a\\node_modules\\esbuild\\esbuild.exe' },
  { commandLine: '"C:\\Program Files\\Code.exe" "D:\\wt\\a"' },
  { commandLine: 'node D:/wt/a/node_modules/vite/bin/vite.js' },
  { commandLine: 'bash -c "cd /d/wt/a; npm test"' },
  { commandLine: 'tsc D:/wt/ab --project=D:/wt/a' },
])('%o holds it', (other) => expect(holds(other)).toEqual([9]));

test.each([
  {},
  { cwd: 'D:\\wt' },
  { cwd: 'D:\\wt\\ab' },
  { commandLine: 'code D:/wt/a-2 D:/wt/a.old' },
  { commandLine: 'code E:/backup/d/wt/a' },
])('%o does not, and nor do we, our git or the shell that names it', (other) => expect(holds(other)).toEqual([]));

test('an agent that started us holds the folder that it works in', () => {
  const processes = FAMILY.map((each) => (each.pid === 2 ? { ...each, cwd: TREE } : each));
  expect(holderFinder(processes, 3, 'win32')(TREE)).toMatchObject([{ pid: 2 }]);
});

/** Its starter ends at once, so that it is not taken for one of our own children. */
async function startStranger(cwd: string, ...args: string[]) {
  const script = `const child = require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 30000)', ...process.argv.slice(1)], { stdio: 'ignore', detached: true }); child.unref(); console.log(String(child.pid))`;
  const starter = spawn(process.execPath, ['-e', script, ...args], { cwd });
  const [[printed]] = await Promise.all([once(starter.stdout, 'data'), once(starter, 'exit')]);
  const pid = Number(String(printed));
  onTestFinished(() => void process.kill(pid));
  return pid;
}

test.runIf(process.platform === 'linux')('real processes are named, without their command lines', async () => {
  const folder = temporaryFolder();
  const [worked, named, free] = ['worked in', 'named', 'free'].map((name) => join(folder, name));
  for (const path of [worked, named, free]) mkdirSync(path);
  const pid = await startStranger(worked, join(named, 'token-s3cret'));

  const holdersOf = await findHolders();

  const holder = { pid, name: expect.not.stringContaining('s3cret') };
  expect([worked, named, free].map(holdersOf)).toEqual([[holder], [holder], []]);
});

test.skipIf(spawnSync('lsof', ['-v']).error)("lsof's answer, which macOS relies on, is read", async () => {
  expect(await askLsof()).toContainEqual(expect.objectContaining({ pid: process.pid, cwd: process.cwd() }));
});
