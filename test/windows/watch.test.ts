import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { WINDOWS_BASH, type WindowsDrive, windowsDrive } from '../support/windows.ts';

/** Only what happened on this test's drive, since every drive is watched. */
function watch(drive: WindowsDrive, command: string[], cwd?: string) {
  const { status, stderr } = drive.run(
    ['watch', '--json-file', `${drive.letter}:\\home\\watch.json`, '--', ...command],
    { cwd },
  );
  const report = JSON.parse(readFileSync(drive.at('home/watch.json'), 'utf8'));
  const own = (items) => items.filter(({ path }) => path.startsWith(drive.letter));
  return { status, stderr, exitCode: report.exitCode, litter: own(report.litter), unwatched: own(report.unwatched) };
}

test('watch catches a worktree that an exported MSYS_NO_PATHCONV sends astray', () => {
  const drive = windowsDrive();
  const { letter, msysRoot } = drive;
  drive.write('repo/a.txt');
  drive.git('repo', 'init');
  drive.git('repo', 'commit', '--allow-empty', '-m', 'first');
  const add = (name: string) => `exec git worktree add --detach ${msysRoot}/worktrees/${name}`;

  expect(watch(drive, [WINDOWS_BASH, '-c', add('good')], 'repo')).toMatchObject({ exitCode: 0, litter: [] });
  const bad = watch(drive, [WINDOWS_BASH, '-c', `export MSYS_NO_PATHCONV=1; ${add('bad')}`], 'repo');
  expect(bad).toMatchObject({ status: 1, exitCode: 0, unwatched: [] });
  expect(bad.litter).toMatchObject([
    { path: `${letter}:\\${letter.toLowerCase()}`, change: 'created', finding: { action: 'deregister-first' } },
  ]);
  expect(bad.stderr).toContain(`registered worktree of ${letter}:\\repo`);
});

test('watch catches what came and went, and a write to old litter', () => {
  const drive = windowsDrive();
  const { letter, msysRoot } = drive;
  drive.write('tmp/old.txt');
  const code = `fs.mkdirSync('${msysRoot}/x', { recursive: true }); fs.rmSync('${msysRoot}', { recursive: true });
    fs.writeFileSync('/tmp/new.txt', '')`;
  expect(watch(drive, ['node', '-e', code]).litter).toMatchObject([
    { kind: 'drive-letter', change: 'created', gone: true },
    { kind: 'temp-sink', writes: [{ path: `${letter}:\\tmp\\new.txt`, change: 'added' }] },
  ]);
});

test('a watched folder can be removed and made again', () => {
  const drive = windowsDrive();
  const code = `(async () => {
    for (const step of [1, 2]) {
      fs.mkdirSync('/mnt${drive.msysRoot}', { recursive: true });
      await new Promise((resolve) => setTimeout(resolve, 300));
      fs.rmSync('/mnt', { recursive: true });
    }
  })()`;
  expect(watch(drive, ['node', '-e', code])).toMatchObject({
    exitCode: 0,
    litter: [{ kind: 'mount-prefix', gone: true }],
    unwatched: [],
  });
});

test("watch starts one of npm's .cmd shims, and passes on its exit code", () => {
  const drive = windowsDrive();
  drive.write('home/tool.cmd', '@node "%~dp0tool.js" %*\r\n');
  drive.write('home/tool.js', `require('fs').writeFileSync('args', process.argv.slice(2).join('|')); process.exit(7)`);
  expect(watch(drive, ['tool', 'a b', 'c'])).toMatchObject({ exitCode: 7, litter: [] });
  expect(readFileSync(drive.at('home/args'), 'utf8')).toBe('a b|c');
});

test('a program that does not exist is exit 2', () => {
  const { status, stderr } = windowsDrive().run(['watch', '--', 'no-such-program']);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('Cannot start no-such-program') });
});
