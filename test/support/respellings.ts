// One or more examples of each kind of correction that the hook applies by itself. test/windows runs each in its real
// shell, before and after, and `npm test` fails for a kind that has none.
import { guardContext } from './guard.ts';

const r = String.raw;

/** In the current folder. */
export const FILES = { 'src/a.txt': 'read', 'build.bat': '@echo built', '.git/HEAD': '' };

/** Each is played by a program that prints its arguments. */
export const STAND_INS = ['adb', 'claude', 'docker', 'dotnet', 'gh', 'git', 'ipconfig', 'powershell', 'tool'];

/** A drive that holds FILES in its folder `home`, which is the current one. */
export function contextOn(letter: string, more = {}) {
  const paths = Object.keys(FILES).map((file) => `${letter}:\\home\\${file.replace('/', '\\')}`);
  const exists = (path) => paths.some((file) => `${file}\\`.startsWith(`${path}\\`));
  return guardContext({ cwd: `${letter}:\\home`, disk: { exists, isMounted: (each) => each === letter }, ...more });
}

/** `meant` is what the corrected command must print, and the command as typed must not. A list is of arguments. */
export function respellingsOn(letter: string) {
  const [drive, root] = [`${letter}:`, `/${letter.toLowerCase()}`];
  const bash = (kind, command, meant, setting = {}) => ({ shell: 'bash', kind, command, meant, setting });
  const powershell = (kind, command, meant) => ({ ...bash(kind, command, meant), shell: 'powershell' });
  return [
    bash('null-device', 'echo a >nul; for file in nu*; do echo "$file"; done', 'nu*'),
    bash('null-device', 'echo a 2>$null', 'a'),
    bash('cmd-switch', 'cmd /d /c echo ran', 'ran'),
    bash('cmd-switch', 'cmd /c dir /b src', 'a.txt'),
    bash('cmd-switch', 'cmd /c build.bat', 'built'),
    bash('batch-file', 'cmd //c "build.bat"', 'built'),
    bash('revision', 'git show origin/main:.github/ci.yml', ['show', 'origin/main:.github/ci.yml']),
    bash('revision', `git -C ${root}/home show a/b:.c`, ['-C', `${drive}/home`, 'show', 'a/b:.c']),
    bash('revision', 'A=/tmp/a git show a/b:.c', ['show', 'a/b:.c']),
    bash('revision-from-top', 'git show a/b:.c/d', ['show', 'a/b:./.c/d'], { forbidsPrefix: true }),
    bash('switch', 'ipconfig /all /X', ['/all', '/X']),
    bash('switch', 'dotnet build /p:Mode=Release', ['build', '/p:Mode=Release']),
    bash('switch-with-path', 'dotnet build /p:OutDir=bin/x', ['build', '/p:OutDir=bin/x']),
    bash('foreign-path', 'docker run -v ./data:/app -w /app img', ['run', '-v', './data:/app', '-w', '/app', 'img']),
    bash('foreign-path', `adb push ${root}/a.png /sdcard/a.png`, ['push', `${drive}/a.png`, '/sdcard/a.png']),
    bash('endpoint', 'gh api /repos/acme/site', ['api', 'repos/acme/site']),
    bash('slash-command', 'claude -p "/triage open bugs"', ['-p', '/triage open bugs']),
    bash('backslashes', r`tool ${drive}\home\src src\a.txt`, [`${drive}/home/src`, 'src/a.txt']),
    bash('backslashes', r`cmd //c type src\a.txt`, 'read'),
    bash('backslashes', r`cd ${drive}\home\src\ && echo *`, 'a.txt'),
    bash('closing-quote', r`tool "${drive}\home\src\" b`, [r`${drive}\home\src`, 'b']),
    bash('closing-quote', r`tool "${drive}\home\src\"*.txt`, [r`${drive}\home\src/a.txt`]),
    bash('drive-path', `node -p "fs.readFileSync('${root}/home/src/a.txt', 'utf8')"`, 'read'),
    bash('wsl-path', `tool /mnt${root}/home/src`, [`${drive}/home/src`]),
    bash('wsl-path', `cd /mnt${root}/home/src && echo *`, 'a.txt'),
    bash('single-quotes', 'powershell -c "ls | % { $_.Name }"', ['-c', 'ls | % { $_.Name }']),
    bash('single-quotes', r`powershell -c "$a = 'b'; \"$env:C\""`, ['-c', `$a = 'b'; "$env:C"`]),
    powershell('null-device', 'Write-Output a 2>/dev/null', 'a'),
    powershell('batch-file', 'cmd /c build.bat', 'built'),
    powershell('drive-path', `Get-Content ${root}/home/src/a.txt`, 'read'),
  ];
}
