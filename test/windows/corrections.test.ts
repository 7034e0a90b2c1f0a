// Each kind of corrected command, run in MSYS2 bash. The program is always a stand-in that prints its arguments, but
// for cmd, which only echoes or makes a folder on the test's own drive.
import { expect, test } from 'vitest';
import { verdictOn } from '../support/guard.ts';
import { type WindowsDrive, windowsDrive } from '../support/windows.ts';

const r = String.raw;

function fixOf(command: string) {
  const fix = verdictOn(command).findings[0]?.fix;
  expect(fix).toEqual(expect.any(String));
  return fix;
}

/**
 * Under Wine bash cannot fork, so `program` becomes an `exec` of `standIn`. The command goes through a file, since a
 * Windows command line would halve its backslashes.
 */
function runInBash(drive: WindowsDrive, command: string, program: string, standIn: string) {
  drive.write('home/case.sh', `${program}() { exec ${standIn} "$@"; }; ${command}`);
  return drive.bash('home', '. ./case.sh');
}

const CASES = [
  ['taskkill', 'taskkill /F /PID 4242', ['/F', '/PID', '4242']],
  ['msbuild', 'msbuild /nologo /p:Configuration=Release /v:m', ['/nologo', '/p:Configuration=Release', '/v:m']],
  ['dotnet', 'dotnet build /p:OutDir=bin/x', ['build', '/p:OutDir=bin/x']],
  ['docker', 'docker run -v ./data:/app -w /app img', ['run', '-v', './data:/app', '-w', '/app', 'img']],
  ['adb', 'adb push /c/a.png /sdcard/a.png', ['push', 'C:/a.png', '/sdcard/a.png']],
  ['gh', 'gh api /repos/acme/site', ['api', 'repos/acme/site']],
  ['pip', 'pip install widget>=2.0', ['install', 'widget>=2.0']],
  ['tool', r`tool -o src\views\a.ts`, ['-o', 'src/views/a.ts']],
  ['tool', r`tool "C:\work\app\"`, [r`C:\work\app`]],
  ['tool', r`APPDATA=C:/data; tool -o "%APPDATA%\a"`, ['-o', 'C:/data/a']],
  ['tool', 'MSYS_NO_PATHCONV=1 tool --out /c/a', ['--out', 'C:/a']],
  ['powershell', 'powershell -c "ls | % { $_.Name }"', ['-c', 'ls | % { $_.Name }']],
  ['powershell', `powershell -c "$a = 'b'; $a"`, ['-c', "$a = 'b'; $a"]],
  ['powershell', "Test-Path 'a b'", ['-NoProfile', '-Command', "Test-Path 'a b'"]],
];

test('a corrected command gives its program what was meant', () => {
  const drive = windowsDrive();
  drive.write('home/print.js', 'console.log(JSON.stringify(process.argv.slice(2)))');
  for (const [program, command, expected] of CASES) {
    expect(JSON.parse(runInBash(drive, fixOf(command), program, 'node print.js')), command).toEqual(expected);
  }
});

test('cmd /c runs nothing and exits 0, and the corrected commands run', () => {
  const drive = windowsDrive();
  const run = (command: string) => runInBash(drive, command, 'cmd', 'cmd.exe');
  expect(run('cmd /c echo ran')).not.toContain('ran');
  expect(run(fixOf('cmd /d /c echo ran'))).toBe('ran');
  expect(run(fixOf('dir /b'))).toContain('config.json');
  run(fixOf('cmd //c mkdir -p one/two'));
  expect([drive.exists('home/one/two'), drive.exists('home/-p')]).toEqual([true, false]);
});
