// What npm's shims and Git Bash do to our own command line.
import { Volume } from 'memfs';
import { describe, expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands/index.ts';
import { withCommandMarked } from '../../src/cli/parser.ts';
import { driveSource } from '../../src/host/drive-source.ts';
import { asTypedPath, mayBeConverted, withoutGitBashFolder } from '../../src/host/git-bash.ts';
import { sandbox } from '../support/sandbox.ts';

describe("options end at a command's first word", () => {
  test.each([
    ['watch node --version', 'watch -- node --version'],
    [
      'watch --strict --project . --jsonFile a npm test -- -h',
      'watch --strict --project . --jsonFile a -- npm test -- -h',
    ],
    ['--config watch watch --project=. watch --json', '--config watch watch --project=. -- watch --json'],
    ['guard check --shell bash git push --help', 'guard check --shell bash -- git push --help'],
    ['watch -- node', 'watch -- node'],
    ['watch --help', 'watch --help'],
    ['guard check - --shell powershell', 'guard check - --shell powershell'],
    ['scan watch a --json', 'scan watch a --json'],
    ['guard lint check a --json', 'guard lint check a --json'],
  ])('%s', (typed, meant) => {
    expect(withCommandMarked(typed.split(' '), COMMANDS).join(' ')).toBe(meant);
  });

  test('so watch runs the command when a shim has dropped the --', () => {
    const { status, stdout } = sandbox().run(['watch', process.execPath, '--version']);
    expect([status, stdout.trim()]).toEqual([0, process.version]);
  });

  test('so guard check judges all of it, and shows what it judged', () => {
    const { status, stdout } = sandbox().run(['guard', 'check', 'git', '--version', '--json', '2>nul']);
    expect([status, stdout.split('\n')[0]]).toEqual([1, 'Judged: git --version --json 2>nul']);
  });

  test('unless that word is the whole command', () => {
    expect(sandbox().run(['guard', 'check', 'ls 2>nul', '--json']).json().command).toBe('ls 2>nul');
  });
});

describe("Git Bash's conversion", () => {
  const GIT = 'C:/Program Files/Git';
  const disk = Volume.fromJSON({ [`/${GIT}/usr/bin/msys-2.0.dll`]: '', [`/${GIT}/mnt/e/real`]: '' });
  const files = { lstatSync: (path, options) => disk.lstatSync(`/${path}`, options), readdirSync: () => [] };

  test.each([
    [`${GIT}/mnt/d/work`, '/mnt/d/work'],
    [`--to=${GIT}/cygdrive/d`, '--to=/cygdrive/d'],
    [`${GIT}/mnt/e/real`],
    [`${GIT}/new`],
    [`${GIT}/new/mnt/d/x`],
    ['C:/backup/mnt/d/work'],
    ['C:/mnt/d/work'],
  ])('of the path %s is undone only if that is certain', (received, typed = received) => {
    expect(asTypedPath(files, received)).toBe(typed);
  });

  test.each([
    [`${GIT}/PID`, '/PID'],
    [`${GIT}/usr/bin/ls 2>nul`, '/usr/bin/ls 2>nul'],
    [`${GIT}/usr/bin`],
    ['D:/work/x'],
  ])('of %s in a command to judge', (received, typed = received) => {
    expect(withoutGitBashFolder(files, received)).toBe(typed);
  });

  test('of a mount root of / leaves the real drives', () => {
    const env = { DRIVE_ROOT_LITTER_MOUNT_ROOT: `${GIT}/` };
    const source = driveSource({ env, cwd: '/', platform: 'win32' }, files);
    expect([source.mountRoot, source.candidates.length]).toEqual([undefined, 26]);
  });

  test.each([
    ['git show origin\\main;.github\\x', true],
    ['OUT=D:/x make', true],
    ['C:/', true],
    ['.;C:\\Program Files\\Git\\app', true],
    ['git init D:/x', false],
    ['cd a; ls', false],
  ])('is suspected in %s: %s', (received, isSuspected) => {
    expect(mayBeConverted({ MSYSTEM: 'MINGW64' }, received)).toBe(isSuspected);
    expect(mayBeConverted({}, received)).toBe(false);
  });

  test('that cannot be undone is pointed out by guard check', () => {
    const { stderr } = sandbox().run(['guard', 'check', 'cmd', 'C:/', 'dir'], { env: { MSYSTEM: 'MINGW64' } });
    expect(stderr).toContain('Git Bash may have converted');
  });
});

test('--help lists every command once, in groups', () => {
  const { status, stdout } = sandbox().run(['--help']);
  expect([status, ...stdout.match(/^.+(?=:$)/gm)]).toEqual([
    0,
    'Look',
    'Clean up',
    'Take back',
    'Guard',
    'For specialists',
    'Options',
  ]);
  const names = COMMANDS.flatMap(({ name, members }) => members?.map((member) => `${name} ${member.name}`) ?? name);
  const listed: string[] = stdout.match(/(?<=^ {2})[a-z]+(?: [a-z]+)?(?= {2,}\S)/gm);
  expect([...listed, 'hook'].toSorted()).toEqual(names.toSorted());
});
