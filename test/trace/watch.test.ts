import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILT_COMMAND, type Sandbox, sandbox } from '../support/sandbox.ts';

const PRELUDE = `
  const fs = require('fs'), path = require('path');
  const at = (p) => path.join(process.env.DRIVE_ROOT_LITTER_MOUNT_ROOT, p[0].toLowerCase(), p.slice(2));
  const mkdir = (p) => fs.existsSync(at(p)) || fs.mkdirSync(at(p), { recursive: true });
  const write = (p) => { mkdir(path.dirname(p)); fs.writeFileSync(at(p), 'x'); };
  const remove = (p) => fs.rmSync(at(p), { recursive: true });`;

const script = (code: string) => ['--', process.execPath, '-e', PRELUDE + code];
const watch = (box: Sandbox, code: string, ...options: string[]) => box.run(['watch', ...options, ...script(code)]);

describe('a clean run', () => {
  test('keeps its streams, its arguments and its exit code', () => {
    const args = ['1e3', '007', '--json', '--help', '"a b"', '', '--', '$HOME', 'help'];
    const echo = `process.stdin.pipe(process.stdout); console.error(JSON.stringify(process.argv.slice(1))); process.exitCode = 7`;
    const result = sandbox().run(['watch', ...script(echo), '--', ...args], { input: 'fed in' });
    expect(result).toMatchObject({ status: 7, stdout: 'fed in', stderr: `${JSON.stringify(args)}\n` });
  });

  test('may read old litter, work in ordinary folders, and touch the root', () => {
    const box = sandbox();
    box.write('D:/d/old.txt');
    box.mkdir('D:/work');
    box.mkdir('C:/dev');
    const code = `fs.readFileSync(at('D:/d/old.txt')); write('D:/work/d/x'); write('C:/dev/app/x'); write('C:/log.txt');
      mkdir('C:/Windows'); fs.utimesSync(at('C:/'), 1, 1)`;
    const result = watch(box, code, '--json', '--strict');
    expect(result.json()).toMatchObject({ status: 'clean', litter: [], newFolders: [], unwatched: [] });
    expect(result.status).toBe(0);
  });

  test('may write to what is ignored, and to a deliberate checkout that it runs in', () => {
    const box = sandbox();
    box.config({ ignore: ['D:/tmp/hive'] });
    box.mkdir('D:/tmp/hive');
    box.mkdir('D:/c/work/repo');
    const code = `write('C:/tmp/x'); write('D:/tmp/hive/x'); write('D:/c/work/repo/out')`;
    const options = { cwd: box.at('D:/c/work/repo'), env: { DRIVE_ROOT_LITTER_IGNORE_SINKS: '' } };
    const { litter } = box.run(['watch', '--json', ...script(code)], options).json();
    expect(litter).toMatchObject([{ path: 'C:\\tmp' }]);
    options.env.DRIVE_ROOT_LITTER_IGNORE_SINKS = 'tmp';
    expect(box.run(['watch', ...script(code)], options)).toMatchObject({ status: 0, stderr: '' });
  });

  test.skipIf(process.platform === 'win32')('may make a link that is named like litter', () => {
    const result = watch(sandbox(), `fs.symlinkSync(at('D:/'), at('D:/d'))`, '--json', '--strict');
    expect(result.json()).toMatchObject({ status: 'clean', skipped: [{ path: 'D:\\d', reason: 'link' }] });
  });

  test.skipIf(process.platform === 'win32')('still runs where there are no drives, and says so', () => {
    const result = sandbox().run(['watch', ...script('process.exit(4)')], {
      env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' },
    });
    expect(result).toMatchObject({
      status: 4,
      stderr: 'drive-litter: this is not Windows, so no drive was watched.\n',
    });
  });
});

describe('litter', () => {
  test('that is new is reported on stderr, and turns any exit code into 1', () => {
    const box = sandbox();
    box.mkdir('D:/work');
    const { status, stdout, stderr } = watch(box, `write('D:/d/work/a'); console.log('mine'); process.exit(5)`);
    expect({ status, stdout }).toEqual({ status: 1, stdout: 'mine\n' });
    expect(stderr).toContain('D:\\d  phantom of D:\\  ·  1 file');
    expect(stderr).toContain('drive-litter rescue D:/d');
    expect(stderr).toContain('The command exited with 5.');
  });

  test.each([
    ['D:/d/x', 'D:/d', 'drive-letter'],
    ['C:/TMP/x', 'C:/TMP', 'temp-sink'],
    ['C:/mnt/d/x', 'C:/mnt/d', 'mount-prefix'],
    ['C:/dev/null', 'C:/dev/null', 'null-device'],
    ['D:/cygdrive/c/x', 'D:/cygdrive', 'mount-prefix'],
  ])('at %s is caught although it is removed at once', (file, top, kind) => {
    const box = sandbox();
    box.mkdir('C:/mnt');
    box.mkdir('C:/dev');
    const result = watch(box, `write('${file}'); remove('${top}')`, '--json');
    expect(result.json()).toMatchObject({
      litter: [{ kind, change: 'created', gone: true }],
      newFolders: [],
      unwatched: [],
    });
    expect(result.json().litter[0].path).toContain(top.replaceAll('/', '\\'));
    expect(result.status).toBe(1);
  });

  test('is caught inside a new mnt that outlives it', () => {
    const result = watch(sandbox(), `write('C:/mnt/d/x'); remove('C:/mnt/d')`, '--json');
    expect(result.json()).toMatchObject({ litter: [{ kind: 'mount-prefix' }], newFolders: [] });
  });

  test('is not seen in a new mnt that holds something else', () => {
    const result = watch(sandbox(), `write('C:/mnt/share/x')`, '--json');
    expect(result.json()).toMatchObject({ litter: [], newFolders: [{ path: 'C:\\mnt' }] });
  });

  test('that was there before has its writes listed, however well they are hidden', () => {
    const box = sandbox();
    for (const name of ['edited', 'removed', 'untouched', 'scratch/keep'])
      utimesSync(box.write(`D:/d/${name}`, 'y'), 5, 5);
    const code = `write('D:/d/new/a'); write('D:/d/edited'); fs.utimesSync(at('D:/d/edited'), 5, 5); remove('D:/d/removed');
      write('D:/d/scratch/brief'); remove('D:/d/scratch/brief')`;
    const [caught] = watch(box, code, '--json').json().litter;
    expect(caught).toMatchObject({
      path: 'D:\\d',
      change: 'written',
      gone: false,
      writeCount: 4,
      finding: { files: 4 },
    });
    expect(caught.writes).toEqual([
      { path: 'D:\\d\\edited', change: 'changed' },
      { path: 'D:\\d\\new\\a', change: 'added' },
      { path: 'D:\\d\\removed', change: 'removed' },
      { path: 'D:\\d\\scratch', change: 'changed' },
    ]);
  });

  test('that was there before and is removed by the run is reported', () => {
    const box = sandbox();
    box.write('C:/tmp/x');
    expect(watch(box, `remove('C:/tmp')`).stderr).toContain('written to during the run, and gone by the end');
  });
});

test.skipIf(process.platform === 'win32')('another new root folder is listed, and fails only a strict run', () => {
  const code = `write('D:/work\\x1b/x'); mkdir('D:/brief'); remove('D:/brief')`;
  const lenient = watch(sandbox(), code);
  expect(lenient.status).toBe(0);
  expect(lenient.stderr).toContain(
    'New root folder D:\\work<U+001B>.\nNew root folder D:\\brief, gone again by the end.',
  );
  expect(watch(sandbox(), code, '--strict').status).toBe(1);
});

test('a POSIX root folder fails only a strict run, and then on a retry too', () => {
  const box = sandbox();
  const lenient = watch(box, `write('C:/home/user/a')`, '--json');
  expect(lenient.json()).toMatchObject({ status: 'clean', newFolders: [{ path: 'C:\\home' }] });
  expect(lenient.status).toBe(0);
  expect(watch(box, `write('C:/home/user/a')`)).toMatchObject({ status: 0, stderr: '' });
  const retry = watch(box, `write('C:/home/user/a')`, '--json', '--strict');
  expect(retry.json().litter).toMatchObject([{ kind: 'posix-root', change: 'written', writeCount: 1 }]);
  expect(retry.status).toBe(1);
  expect(watch(box, `fs.readFileSync(at('C:/home/user/a'))`, '--strict').status).toBe(0);
});

describe('--project', () => {
  test('catches what is new, written to or gone again, and still watches the roots', () => {
    const box = sandbox();
    for (const name of ['=1.0', 'Out-Null']) box.write(`D:/app/${name}`);
    const code = `write('D:/app/src/$null'); write('D:/app/=1.0'); write('D:/app/=2.0'); remove('D:/app/=2.0');
      write('D:/app/src/a.ts'); write('C:/tmp/a')`;
    const { status, json } = watch(box, code, '--json', '--project', 'D:/app');
    expect(json().litter).toMatchObject([
      { path: 'C:\\tmp' },
      { path: 'D:\\app\\src\\$null', change: 'created', gone: false },
      { path: 'D:\\app\\=2.0', change: 'created', gone: true },
      { path: 'D:\\app\\=1.0', change: 'written' },
    ]);
    expect([status, json().newFolders]).toEqual([1, []]);
  });

  test.skipIf(process.platform === 'win32')(
    'works where there are no drives, and suggests commands that see it',
    () => {
      const options = { env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' } };
      const run = (code: string) => sandbox().run(['watch', '--project', '.', ...script(code)], options);
      expect(run(`fs.mkdirSync('dist')`)).toMatchObject({ status: 0, stderr: '' });
      expect(run(`fs.writeFileSync('nul', '')`)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('--project'),
      });
    },
  );
});

describe.skipIf(process.platform !== 'linux')('under heavy churn', () => {
  /** The watcher is stopped meanwhile, as it may be on a busy machine. Each file makes two events. */
  const churn = (files: number) => `process.kill(process.ppid, 'SIGSTOP');
    try {
      for (let n = 0; n < ${files}; n++) { fs.closeSync(fs.openSync(at('C:/f' + n), 'w')); fs.unlinkSync(at('C:/f' + n)); }
      mkdir('D:/d'); remove('D:/d');
    } finally { process.kill(process.ppid, 'SIGCONT'); }`;
  const queueLength = () => Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));

  test("litter that is lost when the system's queue overflows leaves the run incomplete, on every drive", (context) => {
    context.skip(queueLength() > 100_000, 'the queue is too long to fill quickly');
    const reason = expect.stringContaining('faster than the system could report');
    expect(watch(sandbox(), churn(queueLength() / 2 + 100), '--json').json()).toMatchObject({
      status: 'incomplete',
      unwatched: [{ reason }, { reason }],
    });
  });

  test('a burst that fits loses nothing', () => {
    expect(watch(sandbox(), churn(500), '--json').json()).toMatchObject({ litter: [{ gone: true }], unwatched: [] });
  });
});

test('--json-file leaves stdout to the command', () => {
  const box = sandbox();
  const result = watch(box, `write('C:/tmp/x'); console.log('mine')`, '--json-file', 'out/watch.json');
  expect(result.stdout).toBe('mine\n');
  const document = JSON.parse(readFileSync(join(box.home, 'out/watch.json'), 'utf8'));
  expect(document).toMatchObject({ schemaVersion: 1, status: 'litter', exitCode: 0, litter: [{ path: 'C:\\tmp' }] });
});

describe('bad input', () => {
  test.each([
    [[], 'Give the command to run'],
    [['--projet', '.', 'npm', 'test'], 'Unknown argument: projet'],
    [['--', 'no-such-program'], 'Cannot start no-such-program: no such program was found'],
    [['--', 'npm test'], 'give its words separately'],
  ])('watch %j exits 2', (args, message) => {
    expect(sandbox().run(['watch', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });

  test('a report that cannot be written stops the run before it starts', () => {
    const box = sandbox();
    expect(watch(box, `write('D:/ran')`, '--json-file', box.home).status).toBe(2);
    expect(existsSync(box.at('D:/ran'))).toBe(false);
  });

  test('a drive that goes away is named, and the run is not called clean', () => {
    const result = watch(sandbox(), `remove('D:/')`, '--json');
    expect(result.json()).toMatchObject({ status: 'incomplete', unwatched: [{ path: 'D:\\' }] });
    expect(result.status).toBe(0);
  });

  test.skipIf(process.platform === 'win32').each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ] as const)('%s reaches the command, and the report is still printed', async (signal, exitCode) => {
    const code = `write('D:/d/x'); console.error('ready'); setTimeout(() => {}, 60000)`;
    const watcher = spawn(process.execPath, [BUILT_COMMAND, 'watch', '--json', ...script(code)], {
      env: sandbox().env,
    });
    await once(watcher.stderr, 'data');
    watcher.kill(signal);
    const report = JSON.parse((await watcher.stdout.toArray()).join(''));
    expect(report).toMatchObject({ signal, exitCode, litter: [{ path: 'D:\\d' }] });
  });
});
