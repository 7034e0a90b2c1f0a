import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { type FinishedCall, postToolUse } from '../../src/hooks/post-tool-use.ts';
import { diskReader } from '../../src/host/file-system.ts';
import { appendToLog, loggedOutline, readLog } from '../../src/trace/observe/log.ts';
import { markSessionStart, stateFolder } from '../../src/trace/observe/looks.ts';
import { sandbox, writeFile } from '../support/sandbox.ts';

/** Longer than the tick that a look allows the file system's clock. */
const tick = () => sleep(30);

function machine(...files: string[]) {
  const box = sandbox();
  box.mkdir('D:/work/app');
  for (const file of files) box.write(file, 'old');
  const environment = { env: box.env, cwd: box.home, platform: process.platform };
  const asked: string[] = [];
  const silent = new Set<string>();
  const probe = async (drives) => {
    asked.push(...drives.map(({ letter }) => letter));
    return drives.filter(({ letter }) => !silent.has(letter)).map(({ letter }) => ({ letter }));
  };
  async function look(details: Partial<FinishedCall> = {}, files = diskReader) {
    await tick();
    const call = { agent: 'claude', tool: 'Bash', command: './build.sh', cwd: box.at('D:/work/app'), sessionId: 'a' };
    return postToolUse({ ...call, shell: 'bash', ...details }, environment, { files, probe });
  }
  async function start(sessionId = 'a') {
    await tick();
    markSessionStart(environment, sessionId);
  }
  return { ...box, environment, state: stateFolder(environment), asked, silent, look, start };
}

describe('what is told', () => {
  test('new litter, where the files went, and that the results are suspect, once', async () => {
    const box = machine();
    await box.start();
    box.write('D:/d/work/out/a.txt');
    const { context, message, refusal } = await box.look();
    expect(context).toContain('- D:\\d (phantom of D:\\) is new.');
    expect(context).toContain('Output went to D:\\d\\work\\out\\a.txt, not to D:\\work\\out\\a.txt.');
    expect(context).toContain('The results of this command are suspect');
    expect([message, refusal]).toEqual([context, undefined]);
    expect(readLog(box.environment).observations).toMatchObject([{ outline: './build.sh', sessionId: 'a' }]);

    expect(await box.look()).toEqual({});
    box.write('D:/d/work/out/a.txt', 'again');
    expect((await box.look()).context).toBeUndefined();
    box.write('D:/d/work/out/b.txt');
    expect((await box.look()).context).toMatch(/was written to\.\n.*b\.txt\.\nThe results/);
  });

  test('nothing of old litter that is only read or emptied, nor of ordinary work', async () => {
    const box = machine('D:/d/work/a', 'D:/d/work/b', 'C:/tmp/a', 'D:/work/app/$HOME/a');
    await box.start();
    rmSync(box.at('D:/d/work/b'));
    for (const path of ['D:/work/app/src/d/a', 'C:/log.txt', 'C:/Windows/a']) box.write(path);
    expect(await box.look()).toEqual({});
  });

  test.each([
    ['an edit in place', (box) => appendFileSync(box.at('D:/d/work/deep/a'), 'x')],
    ['a copy that keeps its old date', (box) => utimesSync(box.write('D:/d/work/deep/a2'), 5, 5)],
    ['a file that is moved in', (box) => renameSync(box.at('D:/work/a3'), box.at('D:/d/work/deep/a3'))],
    ['an empty folder', (box) => box.mkdir('D:/d/work/deep/a4')],
  ])('%s in old litter', async (_, write) => {
    const box = machine('D:/d/work/deep/a', 'D:/work/a3');
    await box.start();
    write(box);
    expect((await box.look()).context).toContain('Output went to D:\\d\\work\\deep\\a');
  });

  test("litter at the top of the call's folder, in any spelling of that folder", async () => {
    const box = machine();
    await box.start();
    await box.look();
    box.write('D:/work/app/%APPDATA%/x');
    box.write('D:/work/app/src/%TEMP%/x');
    const { context } = await box.look({ cwd: '/d/Work/app' });
    expect(context).toMatch(/app\\%APPDATA% \(unexpanded variable.*\) is new/);
    expect(context).not.toContain('%TEMP%');
  });

  test('any other new root folder, even one that was moved there, but not later writes to it', async () => {
    const box = machine('D:/work/old/a');
    await box.start();
    await box.look();
    renameSync(box.at('D:/work/old'), box.at('D:/workspace'));
    expect((await box.look()).context).toContain("D:\\workspace (a folder at the drive's root) is new.");
    box.write('D:/workspace/b');
    expect(await box.look()).toEqual({});
  });

  test('nothing that is ignored, is Bazel’s, or is a deliberate folder that the agent works in', async () => {
    const box = machine('C:/tmp/repo/a', 'D:/tmp/mine/a');
    box.config({ ignore: ['D:/tmp/mine', 'D:/scratch'] });
    await box.start();
    for (const path of ['C:/tmp/repo/b', 'D:/tmp/mine/b', 'D:/tmp/_bazel_me/a', 'D:/scratch/a']) box.write(path);
    expect(await box.look({ cwd: box.at('C:/tmp/repo') })).toEqual({});
  });

  test('that litter came before the call, where the agent says how long the call took', async () => {
    const box = machine();
    await box.start();
    box.write('D:/d/a');
    const { context } = await box.look({ durationMs: -10_000 });
    expect(context).toContain('from before this command began');
    expect(context).not.toContain('results of this command');
  });

  test.each(['C:/tmp/', 'D:/work/app/=1.'])('a steady writer of %s* only a few times', async (start) => {
    const box = machine('C:/tmp/a');
    await box.start();
    const notes: (string | undefined)[] = [];
    for (let count = 0; count < 7; count++) {
      box.write(`${start}${count}`);
      notes.push((await box.look()).context);
    }
    expect(notes.filter(Boolean)).toHaveLength(5);
    expect(notes[4]).toContain('will not be mentioned');
  });

  test.skipIf(process.platform === 'win32')('names stay text, and no link is followed', async () => {
    const box = machine('D:/d/work/a');
    symlinkSync(box.at('D:/work'), box.at('D:/d/link'));
    await box.start();
    box.write('D:/work/app/real');
    box.write('D:/d/work/x\x1b\ny');
    const { context } = await box.look({ command: 'touch /d/link/app/real' });
    expect(context).toContain('x<U+001B><U+000A>y');
    expect(context).not.toContain('real');
  });

  test('of a large tree a part is read, which includes the paths that the command names', async () => {
    const box = machine(...Array.from({ length: 600 }, (_, index) => `C:/tmp/f${index}/deep/a`));
    await box.start();
    box.write('C:/tmp/f300/deep/b');
    let reads = 0;
    const counting = { ...diskReader, lstatSync: (...args) => (reads++, diskReader.lstatSync(...args)) };
    const { context } = await box.look({ command: 'node x.js > "/tmp/f300/deep/b"' }, counting);
    expect(context).toContain('C:\\tmp\\f300\\deep\\b');
    expect(reads).toBeLessThan(300);
  });
});

describe("a session's first look, with no record of its start", () => {
  test('compares with the start of the call', async () => {
    expect((await machine('D:/d/a').look({ durationMs: 1000 })).context).toContain('D:\\d');
  });

  test('or with the start of its transcript, if that is later', async () => {
    const box = machine('C:/tmp/a');
    await tick();
    const transcriptPath = writeFile(join(box.home, 'session.jsonl'));
    box.write('D:/d/a');
    const { context } = await box.look({ transcriptPath, durationMs: 1000 });
    expect(context).toContain('D:\\d');
    expect(context).not.toContain('tmp');
  });

  test('and with neither, blames nothing and only starts the comparison', async () => {
    const box = machine('C:/tmp/a');
    expect(await box.look()).toEqual({});
    box.write('D:/d/a');
    expect((await box.look()).context).toContain('D:\\d');
  });
});

describe('parallel work', () => {
  test('each session is told, and that another was at work', async () => {
    const box = machine();
    await box.start('a');
    await box.start('../b');
    box.write('D:/d/a');
    for (const sessionId of ['a', '../b']) {
      expect((await box.look({ sessionId })).context).toContain('Another agent session was at work');
    }
    expect(readdirSync(box.state).toSorted()).toEqual(['calls.jsonl', 'sessions']);
  });

  test('a long call is recorded for what a shorter one was told of while it ran, and is not told again', async () => {
    const box = machine();
    await box.start();
    box.write('D:/d/a');
    await box.look({ command: 'short' });
    expect((await box.look({ command: 'long', durationMs: 60_000 })).context).toBeUndefined();
    expect(await box.look({ command: 'next', durationMs: 1 })).toEqual({});
    const [short, long, ...others] = readLog(box.environment).observations;
    expect([long, others]).toMatchObject([{ outline: 'long', sinceMs: short?.sinceMs, changes: short?.changes }, []]);
  });

  test('of the calls of one session that end together, one speaks', async () => {
    const box = machine();
    await box.start();
    box.write('D:/d/a');
    const replies = await Promise.all([box.look(), box.look(), box.look()]);
    expect(replies.filter(({ context }) => context)).toHaveLength(1);
  });
});

describe('faults', () => {
  test.each(['{"cut', '\0\0\0', '[]\n{"atMs":"x"}', 'null'])('a log and a look that hold %j', async (damage) => {
    const box = machine();
    await box.start();
    for (const name of ['calls.jsonl', 'sessions/session-a.json']) writeFile(join(box.state, name), damage);
    box.write('D:/d/a');
    expect((await box.look({ durationMs: 100 })).context).toContain('D:\\d');
    expect(readLog(box.environment)).toMatchObject({
      observations: [{ sessionId: 'a' }],
      damaged: [expect.anything()],
    });
  });

  test('a log that cannot be written is named, and the model is still told', async () => {
    const box = machine();
    await box.start();
    mkdirSync(join(box.state, 'calls.jsonl'));
    box.write('D:/d/a');
    expect(await box.look()).toEqual({
      context: expect.stringContaining('D:\\d'),
      message: expect.stringMatching(/could not record what it saw.*is not a file/),
    });
  });

  test('a drive that does not answer is named once, and then not waited for', async () => {
    const box = machine();
    box.silent.add('C');
    expect((await box.look()).message).toContain('not looking at C:');
    expect(await box.look()).toEqual({});
    expect(box.asked).toEqual(['C', 'D', 'D']);
  });

  test('the log and the looks stay small', async () => {
    const box = machine();
    for (let count = 0; count < 120; count++) markSessionStart(box.environment, String(count));
    expect(readdirSync(join(box.state, 'sessions'))).toHaveLength(100);
    const record = { pid: 1, sinceMs: 0, agent: '', tool: '', cwd: '', otherSessions: 0, changes: [] };
    for (let atMs = 0; atMs < 900; atMs++) {
      appendToLog(box.environment, {
        ...record,
        shell: 'bash',
        atMs,
        outline: loggedOutline('bash', 'x'.repeat(10_000)),
      });
    }
    const sizes = ['calls.jsonl', 'calls.old.jsonl'].map((name) => statSync(join(box.state, name)).size);
    expect(Math.max(...sizes)).toBeLessThan(140_000);
    expect(readLog(box.environment).observations.at(-1)?.atMs).toBe(899);
  });
});
