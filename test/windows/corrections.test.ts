// Each kind of corrected command, run in MSYS2 bash or PowerShell. Most programs are played by one that prints its
// arguments. The real ones only read, echo or make a folder on the test's own drive.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { judge } from '../../src/guard/verdict.ts';
import { verdictOn } from '../support/guard.ts';
import { contextOn, FILES, respellingsOn, STAND_INS } from '../support/respellings.ts';
import { WINDOWS_BASH, type WindowsDrive, windowsDrive } from '../support/windows.ts';

const r = String.raw;

function fixOf(command: string) {
  const fix = verdictOn(command).findings[0]?.fix;
  expect(fix).toEqual(expect.any(String));
  return fix;
}

/** As Claude Code appears to start its shells. */
const ENV = { NoDefaultCurrentDirectoryInExePath: '1' };

function stagedDrive() {
  const drive = windowsDrive();
  for (const [path, content] of Object.entries(FILES)) drive.write(`home/${path}`, content);
  drive.write('home/print.js', 'console.log(JSON.stringify(process.argv.slice(2)))');
  return drive;
}

/**
 * Under Wine bash cannot fork, so each program is a function that ends in `exec`. The command goes through a file,
 * since a Windows command line would halve its backslashes.
 */
function inBash(drive: WindowsDrive, command: string) {
  const standIns = [...STAND_INS, 'pip', 'taskkill'].map((name) => `${name}() { exec node.exe print.js "$@"; }`);
  const real = ['cmd', 'node'].map((name) => `${name}() { exec ${name}.exe "$@"; }`);
  drive.write('home/case.sh', [...standIns, ...real, command].join('\n'));
  const { stdout } = drive.exec(WINDOWS_BASH, ['-c', '. ./case.sh'], { env: ENV });
  rmSync(drive.at('home/nul'), { force: true });
  return stdout.trim();
}

/** In one process, since PowerShell is slow to start. */
function inPowerShell(drive: WindowsDrive, commands: string[]) {
  const lines = commands.map((command) => `try { ${command} } catch {}; '---'`);
  const { stdout } = drive.powershell(lines.join('\n'), { env: ENV });
  return stdout.split('---').map((output) => output.trim());
}

function correctionsOn({ letter }: WindowsDrive, wanted: string) {
  return respellingsOn(letter)
    .filter(({ shell }) => shell === wanted)
    .map(({ shell, kind, command, meant, setting }) => {
      const { action, findings } = judge({ shell, command }, contextOn(letter, setting));
      expect(action, command).toBe('correct');
      return { kind, command, fix: findings[0].fix, meant: typeof meant === 'string' ? meant : JSON.stringify(meant) };
    });
}

function expectMended({ kind, command, fix, meant }, before: string, after: string) {
  // Wine's cmd looks in the current folder whatever is set, so there a bare batch file runs either way.
  if (kind !== 'batch-file' || process.platform === 'win32') expect.soft(before, command).not.toBe(meant);
  expect.soft(after, fix).toBe(meant);
}

test('in Bash, what the hook corrects goes wrong as typed, and right as corrected', () => {
  const drive = stagedDrive();
  for (const each of correctionsOn(drive, 'bash'))
    expectMended(each, inBash(drive, each.command), inBash(drive, each.fix));
});

test('in PowerShell too', () => {
  const drive = stagedDrive();
  const corrections = correctionsOn(drive, 'powershell');
  const outputs = inPowerShell(
    drive,
    corrections.flatMap(({ command, fix }) => [command, fix]),
  );
  for (const [index, each] of corrections.entries()) expectMended(each, outputs[2 * index], outputs[2 * index + 1]);
});

test("a correction's prefix leaves a path that a start-up file exported to be converted", () => {
  const drive = stagedDrive();
  const startUp = `export KUBECONFIG=/${drive.letter.toLowerCase()}/home/a`;
  const kubectl = 'kubectl() { exec node.exe -p process.env.KUBECONFIG; }';
  const script = [startUp, kubectl, fixOf('kubectl exec web -- ls /srv')].join('\n');
  expect(inBash(drive, script)).toBe(`${drive.letter}:/home/a`);
});

test('at the top of a checkout, git reads REV:./PATH as REV:PATH', () => {
  const drive = windowsDrive();
  drive.write('app/.github/a', 'kept');
  for (const args of [
    ['init', '-b', 'a/b'],
    ['add', '.'],
    ['commit', '-m', 'a'],
  ])
    drive.git('app', ...args);
  expect(drive.bash('app', 'exec git show a/b:./.github/a')).toBe('kept');
});

test('a fix that is only suggested gives its program what was meant', () => {
  const drive = stagedDrive();
  const cases = [
    ['taskkill /F /PID 4242', ['/F', '/PID', '4242']],
    ['pip install widget>=2.0', ['install', 'widget>=2.0']],
    [r`tool -o src\views\a.ts`, ['-o', 'src/views/a.ts']],
    [r`APPDATA=C:/data; tool -o "%APPDATA%\a"`, ['-o', 'C:/data/a']],
    [r`tool \d+ C:\a`, [r`\d+`, 'C:/a']],
    ['MSYS_NO_PATHCONV=1 tool --out /c/a', ['--out', 'C:/a']],
    ['claude -p "/review src/a.ts"', ['-p', '/review src/a.ts']],
    ['d=src; powershell -c "ls $d | % { $_.Name }"', ['-c', 'ls src | % { $_.Name }']],
    ["Test-Path 'a b'", ['-NoProfile', '-Command', "Test-Path 'a b'"]],
  ];
  for (const [command, meant] of cases) expect.soft(inBash(drive, fixOf(command)), command).toBe(JSON.stringify(meant));
  expect(inBash(drive, fixOf('dir /b'))).toContain('config.json');
  inBash(drive, fixOf('cmd //c mkdir -p one/two'));
  expect([drive.exists('home/one/two'), drive.exists('home/-p')]).toEqual([true, false]);
});

test("PowerShell fails on each of Bash's habits that the guard warns of, and runs the fix", () => {
  const drive = stagedDrive();
  const fixable = ['mkdir -p one two', 'export CI=1', "node - <<'JS'\nconsole.log(1)\nJS", 'cd /d src'];
  const others = [
    'ls -la',
    'rm -rf absent',
    'rm -f absent',
    'dir /s /b',
    'CI=1 node -v',
    'node < a',
    'if [ -f a ]; then b; fi',
  ];
  for (const command of others) expect(verdictOn(`PS> ${command}`).decision, command).toBe('warn');
  const commands = [...fixable, ...others, ...fixable.map((command) => fixOf(`PS> ${command}`))];
  const attempt = (command) =>
    `$ErrorActionPreference = 'Stop'; $null = Invoke-Expression '${command.replaceAll("'", "''")}'; 'ran'`;
  const outputs = inPowerShell(drive, commands.map(attempt));
  expect(commands.filter((_, index) => outputs[index] === 'ran')).toEqual(commands.slice(-fixable.length));
});
