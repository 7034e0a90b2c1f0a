import { describe } from 'vitest';
import { casesFor } from '../../support/guard.ts';

const { denies, allows } = casesFor('exported-suppressor');

denies([
  ['export MSYS_NO_PATHCONV=1', 'unset MSYS_NO_PATHCONV'],
  [
    'export MSYS_NO_PATHCONV=1\ngit show origin/main:.github/x\ngit worktree add /d/wt/a',
    'MSYS2_ARG_CONV_EXCL="*" git show origin/main:.github/x\ngit worktree add D:/wt/a',
  ],
  ['cd x && export MSYS_NO_PATHCONV=1 && docker run -w /app i', 'cd x && MSYS_NO_PATHCONV=1 docker run -w /app i'],
  ['test -d x && export MSYS_NO_PATHCONV=1; ls', 'test -d x && unset MSYS_NO_PATHCONV; ls'],
  ['export MSYS_NO_PATHCONV=1; git show "$ref:.env"', 'MSYS_NO_PATHCONV=1 git show "$ref:.env"'],
  ['export A=1 MSYS_NO_PATHCONV=1 B=2', 'export A=1 B=2'],
  ['export MSYS_NO_PATHCONV=1; taskkill /F /PID 7', 'MSYS_NO_PATHCONV=1 taskkill /F /PID 7'],
  ['export MSYS_NO_PATHCONV=1; vite build --base=/app/', 'MSYS_NO_PATHCONV=1 vite build --base=/app/'],
  ['export MSYS_NO_PATHCONV=1; echo /app; ls /etc; cmd //c dir', 'echo /app; ls /etc; cmd //c dir'],
  ['export MSYS_NO_PATHCONV=1; curl -o /dev/null url', 'curl -o /dev/null url'],
  ["export MSYS_NO_PATHCONV=1 MSYS2_ARG_CONV_EXCL='*'; adb shell ls /a", 'MSYS_NO_PATHCONV=1 adb shell ls /a'],
  ['if true; then export MSYS_NO_PATHCONV=1; fi', 'if true; then unset MSYS_NO_PATHCONV; fi'],
  ['MSYS_NO_PATHCONV=1 bash -c "git status"', 'bash -c "git status"'],
  "export MSYS2_ARG_CONV_EXCL='*'",
  'export MSYS_NO_PATHCONV=',
  'export MSYS_NO_PATHCONV=0',
  'export "MSYS_NO"_PATHCONV=1',
  'name=MSYS_NO_PATHCONV; export $name=1',
  'declare -rx MSYS_NO_PATHCONV=1',
  'declare -x -r MSYS_NO_PATHCONV=1',
  'typeset -gx MSYS_NO_PATHCONV=1',
  'builtin export MSYS_NO_PATHCONV=1',
  'command -p export MSYS_NO_PATHCONV=1',
  'set -a; MSYS_NO_PATHCONV=1',
  "bash -a -c 'MSYS_NO_PATHCONV=1; ls'",
  "sh -eac 'MSYS_NO_PATHCONV=1; ls'",
  'bash -o allexport <<EOF\nMSYS_NO_PATHCONV=1\nls\nEOF',
  "bash --posix -c 'MSYS_NO_PATHCONV=1 :; ls'",
  'set -euao pipefail; MSYS_NO_PATHCONV=1',
  'set -a; : ${MSYS_NO_PATHCONV:=1}',
  'MSYS_NO_PATHCONV=1; export MSYS_NO_PATHCONV',
  'export MSYS_NO_PATHCONV; MSYS_NO_PATHCONV=1',
  'while read x; do export MSYS_NO_PATHCONV=1; done',
  'case $OSTYPE in msys*) export MSYS_NO_PATHCONV=1 ;; esac',
  'f() { export MSYS_NO_PATHCONV=1; }',
  'f() { local -x MSYS_NO_PATHCONV=1; ls; }; f',
  '(export MSYS_NO_PATHCONV=1; ls)',
  'echo "$(export MSYS_NO_PATHCONV=1; ls)"',
  '[[ -n $(export MSYS_NO_PATHCONV=1; ls) ]]',
  "eval 'export MSYS_NO_PATHCONV=1'",
  "MSYS_NO_PATHCONV=1 eval 'ls'",
  'bash -lc "export MSYS_NO_PATHCONV=1; echo \\"a\\""',
  "bash -euo pipefail -c 'export MSYS_NO_PATHCONV=1; ls'",
  "bash +e -c 'export MSYS_NO_PATHCONV=1; ls'",
  "bash <<'EOF'\nexport MSYS_NO_PATHCONV=1\nls\nEOF",
  "cat <<'EOF' | sh\nexport MSYS_NO_PATHCONV=1\nEOF",
  "bash <<< 'export MSYS_NO_PATHCONV=1'",
  "echo 'export MSYS_NO_PATHCONV=1' >inc.sh; . ./inc.sh",
  ['env MSYS_NO_PATHCONV=1 bash build.sh', null],
  'MSYS_NO_PATHCONV=1 command bash',
  'MSYS_NO_PATHCONV=1 exec /usr/bin/BASH.exe',
  ['MSYS_NO_PATHCONV=1 timeout 5 ./build.sh', null],
  '\ufeffif true; then\r\n  export MSYS_NO_PATHCONV=1\r\nfi\r\n',
  ['PS> $env:MSYS_NO_PATHCONV = 1; bash build.sh', 'bash build.sh'],
  "PS> $Env:msys_no_pathconv='1'\n& 'C:\\Program Files\\Git\\bin\\bash.exe' -c ls",
  "PS> Set-Item Env:MSYS_NO_PATHCONV 1; sh -c 'ls'",
  "PS> bash -c 'export MSYS_NO_PATHCONV=1; ls'",
  'PS> cmd /c "set MSYS_NO_PATHCONV=1&& bash x.sh"',
  ['ls ) export MSYS_NO_PATHCONV=1', null],
  ['eval "$x MSYS_NO_PATHCONV=1"', null],
]);

allows([
  'MSYS_NO_PATHCONV=1',
  'MSYS_NO_PATHCONV=1; bash -c ls',
  "bash -a +a -c 'MSYS_NO_PATHCONV=1; ls'",
  "bash -c 'MSYS_NO_PATHCONV=1; ls' name -a",
  'MSYS_NO_PATHCONV=1 git show origin/main:.github/x',
  'MSYS_NO_PATHCONV=1 env git status',
  'MSYS_NO_PATHCONV=1 cmd /c dir',
  'MSYS_NO_PATHCONV=1 docker run i bash -c ls',
  'MSYS_NO_PATHCONV=1 env -u MSYS_NO_PATHCONV bash',
  'MSYS_NO_PATHCONV=1 "$DOCKER" run i',
  `MSYS_NO_PATHCONV=1 MSYS2_ARG_CONV_EXCL='*' "$ADB" shell ls`,
  'MSYS_NO_PATHCONV=1 cmd /c "dir $folder"',
  'bash -c "MSYS_NO_PATHCONV=1 git show $ref"',
  'unset MSYS_NO_PATHCONV',
  'export -n MSYS_NO_PATHCONV',
  'export MSYS_NO_PATHCONV',
  'export MSYS2_ARG_CONV_EXCL=',
  'declare MSYS_NO_PATHCONV=1',
  'export msys_no_pathconv=1',
  '# export MSYS_NO_PATHCONV=1',
  'git commit -m "never export MSYS_NO_PATHCONV=1"',
  "cat >notes.md <<'EOF'\nexport MSYS_NO_PATHCONV=1\nEOF",
  'grep -r "export MSYS_NO_PATHCONV" .',
  "ssh host 'export MSYS_NO_PATHCONV=1'",
  "wsl bash -c 'export MSYS_NO_PATHCONV=1'",
  'PS> $env:MSYS_NO_PATHCONV = 1; git status',
  'PS> $env:MSYS_NO_PATHCONV = 1; Remove-Item Env:MSYS_NO_PATHCONV; bash x.sh',
  "PS> Write-Host '$env:MSYS_NO_PATHCONV = 1; bash'",
]);

describe('a sourced file', () => {
  const readScript = (path) => (path === './env.sh' ? 'A=1\r\nexport MSYS_NO_PATHCONV=1\r\n' : undefined);
  const cases = casesFor('exported-suppressor', { disk: { readScript } });
  cases.denies([
    ['source ./env.sh && ls', 'source <(grep -v MSYS_NO_PATHCONV ./env.sh) && ls'],
    '. ./env.sh',
    '. -- ./env.sh',
  ]);
  cases.allows(['source ./other.sh', 'cat ./env.sh']);
});

describe('an inherited suppressor', () => {
  casesFor('exported-suppressor', { env: { MSYS_NO_PATHCONV: '1' } }).allows(['bash build.sh', 'git status']);
});
