import { describe } from 'vitest';
import { casesFor } from '../../support/guard.ts';

const r = String.raw;
const OFF = 'MSYS2_ARG_CONV_EXCL="*"';

describe('silent-cmd', () => {
  const { denies, allows } = casesFor('silent-cmd');
  denies([
    ['cmd /c "echo hi"', 'cmd //c "echo hi"'],
    ['cmd.exe /K build.bat', r`cmd.exe //K .\\build.bat`],
    ['cmd /d /s /c dir /b', 'cmd //d //s //c dir //b'],
    [r`cmd /c scripts\build.bat`, r`cmd //c scripts\\build.bat`],
    [`cmd /c 'dir "a b"'`, null],
    ['"$COMSPEC" /c ver', '"$COMSPEC" //c ver'],
    ['cmd /d/c ver', 'cmd //d //c ver'],
    ['timeout 5 /c/Windows/System32/cmd.exe /c ver', 'timeout 5 /c/Windows/System32/cmd.exe //c ver'],
    ["PS> bash -c 'cmd /c ver'", "bash -c 'cmd //c ver'"],
    "MSYS2_ARG_CONV_EXCL='/x' cmd /c ver",
  ]);
  allows([
    'cmd //c ver',
    `${OFF} cmd /c ver`,
    "MSYS2_ARG_CONV_EXCL='*' cmd /c ver",
    'PS> cmd /c ver',
    'powershell -Command "cmd /c ver"',
    'echo cmd /c ver',
    'ssh host cmd /c ver',
    'claude mcp add a -- cmd /c npx a',
    'cmd /?',
  ]);
});

describe('wrong-shell', () => {
  const { denies, warns, allows } = casesFor('wrong-shell', { env: { TEMP: r`C:\Temp`, USERPROFILE: r`C:\Users\me` } });
  describe('a variable in a written path', () => {
    denies([
      [r`mkdir -p "%USERPROFILE%\.tool\cache"`, 'mkdir -p "$USERPROFILE/.tool/cache"'],
      [r`ls > %temp%\a.txt`, 'ls > "$TEMP/a.txt"'],
      ['echo a > "$env:TEMP/n"', 'echo a > "$TEMP/n"'],
      [r`cp a $env:APPDATA\b`, 'cp a "$APPDATA/b"'],
      ['mkdir "~/my notes"', 'mkdir "$HOME/my notes"'],
      ['touch "~/$(date)"', 'touch "$HOME/$(date)"'],
      ["touch '$HOME/a'", 'touch "$HOME/a"'],
      ['git clone url "~/a"', 'git clone url "$HOME/a"'],
      [r`PS> mkdir %USERPROFILE%\projects`, r`mkdir "$env:USERPROFILE\projects"`],
      [r`PS> Set-Content '$env:TEMP\a' b`, r`Set-Content "$env:TEMP\a" b`],
      [r`PS> cmd /c 'mkdir $env:TEMP\a'`, r`cmd /c 'mkdir %TEMP%\a'`],
      [r`Write %TEMP%\a.txt`, r`C:\Temp\a.txt`],
      [r`PS> mkdir "%ProgramFiles(x86)%\a"`, 'mkdir "${env:ProgramFiles(x86)}\\a"'],
      [r`mkdir "%ProgramFiles(x86)%\a"`, null],
      [r`Write %UNSET%\a.txt`, null],
    ]);
    warns([
      ['tool --out=~/a', 'tool --out="$HOME/a"'],
      'PS> git clone url ~/a',
      [r`cd %USERPROFILE%\app && ls`, 'cd "$USERPROFILE/app" && ls'],
      ['cd $env:TEMP', 'cd "$TEMP"'],
      ['PS> cd %TEMP%', 'cd "$env:TEMP"'],
      [`python -c "os.makedirs('~/a')"`, null],
    ]);
    allows([
      'mkdir ~/a "$HOME/b"',
      'tool "%TEMP%/a"',
      'echo %TEMP%',
      'cd ~/a; cd ~; cd "$HOME"',
      r`PS> cd ~; cd '~\a'; cmd /c "cd %TEMP%"`,
      r`PS> cmd /c 'mkdir "%ProgramFiles(x86)%\a"'`,
      'PS> mkdir "${env:ProgramFiles(x86)}/a"',
      'ffmpeg -i a.mp4 %03d.png',
      'yt-dlp -o "%(title)s.%(ext)s" url',
      'env=prod; touch "$env:latest"',
      'scp a "host:~/b"',
      'touch ~backup',
      `python -c "os.makedirs(os.path.expanduser('~/a'))"`,
      `python -c "Path('~/a').expanduser().mkdir()"`,
      r`cmd //c 'mkdir %TEMP%\a'`,
      r`PS> cmd /c "mkdir %TEMP%\build"`,
      r`PS> git --% clone url %TEMP%\a`,
      r`PS> mkdir '~\a'; ls > ~/b`,
      'Write ~/a.txt',
      'Write $id/route.ts',
    ]);
  });

  describe("PowerShell's variables in Bash's quotes", () => {
    warns([
      ['powershell -c "ls | % { $_.Name }"', "powershell -c 'ls | % { $_.Name }'"],
      [`pwsh -c "$p = 'a'; echo $p"`, r`pwsh -c '$p = '\''a'\''; echo $p'`],
      ['d=src; pwsh -c "ls $d | ? { $_.Length }"', `d=src; pwsh -c 'ls '"$d"' | ? { $_.Length }'`],
      ['pwsh -c "echo $env:PATH"', "pwsh -c 'echo $env:PATH'"],
      ['pwsh -c "foreach ($f in ls) { $f }"', "pwsh -c 'foreach ($f in ls) { $f }'"],
      ['pwsh -c "ls | % { echo $($_.Name) }"', "pwsh -c 'ls | % { echo $($_.Name) }'"],
      ['pwsh - <<E\nls 2>$null\nE', 'pwsh - <<E\nls 2>\\$null\nE'],
    ]);
    denies(['pwsh -c "ls | % { Remove-Item $_.FullName }"']);
    allows([
      r`pwsh -c "ls | % { \$_.Name }"`,
      "pwsh -c 'ls | % { $_.Name }'",
      'pwsh -c "Stop-Process -Id $PID_OF_SERVER"',
      'pid=$(cat pid); pwsh -c "Stop-Process -Id $pid"',
      'pwsh -c "Get-Item $file"',
      'pwsh -File a.ps1 "$_"',
      "pwsh - <<'E'\nls 2>$null\nE",
      'echo "$_ $null"',
    ]);
  });

  describe('commands', () => {
    denies([
      ['PS> cmd /c "mkdir -p dist/a"', r`cmd /c "mkdir dist\a"`],
      ['cmd //c mkdir -p dist', 'cmd //c mkdir dist'],
      ['PS> cmd /c "md src/{api,ui}"', r`cmd /c "md src\api src\ui"`],
    ]);
    warns([
      ['Get-ChildItem src | Sort-Object Name', "powershell -NoProfile -Command 'Get-ChildItem src | Sort-Object Name'"],
      [
        'npm test | Select-Object -Last 5',
        "npm test | powershell -NoProfile -Command '$input | Select-Object -Last 5'",
      ],
      ["Test-Path 'a b' && ls", r`powershell -NoProfile -Command 'Test-Path '\''a b'\''' && ls`],
      ['cd /d D:/work && ls', 'cd D:/work && ls'],
      ['dir /s /b src', 'cmd //c dir //s //b src'],
      [r`dir /b C:\work`, r`cmd //c dir //b C:\\work`],
      ['copy /y a b', 'cp a b'],
      ['set NODE_ENV=test && npm test', 'export NODE_ENV=test && npm test'],
      ['$env:CI="1"; npm test', 'export CI="1"; npm test'],
      ["$env:MODE = 'a b'", "export MODE='a b'"],
      ['$env:PATH = "C:/a;$env:PATH"', null],
      ['type nul > a.txt', ': > a.txt'],
      ['timeout /t 5 /nobreak', 'sleep 5'],
      ['rmdir /s /q dist', null],
      ['del a.txt', null],
      ['Remove-Item -Recurse build', null],
      ['Get-ChildItem $TEMP/*', null],
      ['set PATH=%PATH%', null],
      ['dir /s /b *.ts', "cmd //c dir //s //b '*.ts'"],
    ]);
    allows([
      'mkdir -p dist',
      'PS> mkdir -p dist',
      'cmd //c mkdir my-p',
      'cd /d',
      'dir /c',
      './copy a b',
      'copy() { cp "$@"; }; copy a b',
      'set -e; set a=b c',
      'timeout 5 ls',
      'echo $env:A=1',
      'PS> $env:CI = 1',
      'apt-get install a; git-lfs pull',
      'grep Get-ChildItem a.ps1',
      'PS> Get-ChildItem; copy a b',
    ]);
  });
});

describe('nul-redirect, in every spelling', () => {
  const { denies, warns, allows } = casesFor('nul-redirect');
  denies([
    ['make >nul: 2>&1', 'make >/dev/null 2>&1'],
    ['ls >null', 'ls >/dev/null'],
    ["ls 2>'$null'", 'ls 2>/dev/null'],
    [r`ls >\dev\null`, 'ls >/dev/null'],
    ['ls > Out-Null', 'ls > /dev/null'],
    ['ls | tee nul', 'ls | tee /dev/null'],
    ['curl -o null url', 'curl -o nul url'],
    ['PS> mkdir out > null', 'mkdir out > $null'],
    ['PS> git fetch 2>/dev/null', 'git fetch 2>$null'],
    ['PS> ls | Out-File /dev/null', 'ls | Out-Null'],
    ['PS> cmd /c "dir 2>/dev/null"', 'cmd /c "dir 2>nul"'],
    ["PS> cmd /c 'dir >$null'", "cmd /c 'dir >nul'"],
    ['powershell -c "git fetch 2>/dev/null"', "powershell -c 'git fetch 2>$null'"],
    [r`Write C:\repo\NUL`, null],
    ['Write /dev/null', null],
    ['pip install widget>=2.0.0', "pip install 'widget>=2.0.0'"],
    ['uv add a>1.0', "uv add 'a>1.0'"],
    ['python -m pip install a>1,<3 b', "python -m pip install 'a>1,<3' b"],
    ['pip install a[b]>=1,<2 c', "pip install 'a[b]>=1,<2' c"],
    ["bash -c 'npm i a@>=1.2'", `bash -c 'npm i "a@>=1.2"'`],
  ]);
  warns([
    ['ls 2>$null', 'ls 2>/dev/null'],
    ['ls 2>/dev/nul', 'ls 2>/dev/null'],
    ['PS> ls 2>nul', 'ls 2>$null'],
    ['PS> curl.exe -o /dev/null url', 'curl.exe -o nul url'],
    ['touch src/aux.c', null],
    [r`Write C:\repo\con`, null],
  ]);
  allows([
    'curl -o nul url; curl -o /dev/null url',
    'null=/dev/null; ls >$null',
    'ls > null.txt > logs/null',
    'mkdir null',
    'rm nul',
    "pip install 'widget>=2.0' > log.txt",
    'pip install a>1.log; pip install a > 1.0; pip install a >1; pip freeze>1.0; echo a>1.0',
    '(( a >= 2 )); [[ a > b ]]',
    'PS> pip install widget>=2.0',
    'PS> git status 2>$null | Out-Null',
    'PS> cmd /c "where node 2>nul"',
    "PS> bash -c 'ls 2>/dev/null'",
    r`Write C:\repo\src\null.ts`,
    r`Write C:\repo\console.ts`,
  ]);
});

describe('backslash-path, beyond drive letters', () => {
  const { denies, warns, allows } = casesFor('backslash-path');
  denies([
    [r`mkdir -p src\views src\models`, 'mkdir -p src/views src/models'],
    [r`ls > .\out\a.txt`, 'ls > ./out/a.txt'],
    [r`git worktree add ..\lanes\one`, 'git worktree add ../lanes/one'],
    [r`mkdir \work\a`, 'mkdir C:/work/a'],
    [r`cp a \\server\share\a`, 'cp a //server/share/a'],
    [r`cp a "C:\work\one\" && cp b "C:\work\two\"`, r`cp a "C:\work\one" && cp b "C:\work\two"`],
    [r`mkdir "C:\work\$name"`, 'mkdir "C:/work/$name"'],
    [r`for n in a b; do ls > "out\logs\$n.txt"; done`, 'for n in a b; do ls > "out/logs/$n.txt"; done'],
    [r`d="D:\a\$USER\b"; mkdir "$d"`, 'd="D:/a/$USER/b"; mkdir "$d"'],
    [r`cp a "out\one\"`, r`cp a "out\one"`],
  ]);
  warns([
    [r`n=a; ls > "logs\$n.txt"`, 'n=a; ls > "logs/$n.txt"'],
    [r`touch "C:\work\$name.txt"`, 'touch "C:/work/$name.txt"'],
    [r`ls "C:\work\app\"`, r`ls "C:\work\app"`],
    [r`ls "C:\" && cat "a b"`, 'ls "C:/" && cat "a b"'],
    [r`cmd //c type C:\a.txt`, r`cmd //c type C:\\a.txt`],
  ]);
  allows([
    r`mkdir my\ notes; grep -E a\|b f`,
    r`touch a\:b a\$b`,
    r`mkdir "src\views"`,
    r`id=1; touch "routes/\$id.tsx" "C:\app\users.\$id.tsx" "C:\out\A\$B.class" "a\$b"`,
    r`mkdir "C:\work\\$name" "C:\\work\\\$id" 'C:\work\$name' "C:/work/\$id"`,
    r`echo "C:\work\$name"`,
    r`PS> mkdir "C:\work\$name"`,
    r`cat src\a.ts`,
    r`mkdir app/\_x`,
    r`ls "C:\work\app\\"`,
    r`git commit -m "C:\work\" is how cmd ends it"`,
    r`echo "say \"hi\" now"`,
    r`PS> ls "C:\work\app\"`,
  ]);
});

describe('mangled-argument, beyond git', () => {
  const { warns, allows } = casesFor('mangled-argument');
  warns([
    ['taskkill /F /PID 4242', 'taskkill //F //PID 4242'],
    [
      'msbuild a.sln /nologo /p:Configuration=Release /verbosity:quiet',
      'msbuild a.sln //nologo //p:Configuration=Release /verbosity:quiet',
    ],
    ['dotnet build /p:OutDir=bin/x', `${OFF} dotnet build /p:OutDir=bin/x`],
    ['"$MSBUILD" a.sln /p:Platform=x64', '"$MSBUILD" a.sln //p:Platform=x64'],
    ['dotnet publish /p:PublishDir=/d/out', `${OFF} dotnet publish /p:PublishDir=D:/out`],
    ['robocopy /c/a /d/b /MIR', 'robocopy /c/a /d/b //MIR'],
    ['./setup.exe /VERYSILENT', './setup.exe //VERYSILENT'],
    [`${OFF} taskkill //F //IM a.exe`, `${OFF} taskkill /F /IM a.exe`],
    ['PS> taskkill //F //IM a.exe', 'taskkill /F /IM a.exe'],
    ['docker exec web ls /var/log', `${OFF} docker exec web ls /var/log`],
    ['docker exec web tail -f /tmp/a', `${OFF} docker exec web tail -f /tmp/a`],
    ['docker run -v ./data:/app img', `${OFF} docker run -v ./data:/app img`],
    ['docker run -v "$(pwd):/app" -w /app img', `${OFF} docker run -v "$(pwd):/app" -w /app img`],
    ['docker run --env-file /tmp/e -w /app img', 'MSYS2_ARG_CONV_EXCL="/app" docker run --env-file /tmp/e -w /app img'],
    'docker run -v .:/app -e HOME=/app img',
    'kubectl exec -it pod -- /bin/sh',
    'kubectl cp ns/pod:/etc/x x',
    ['adb push /c/a.png /sdcard/a.png', 'MSYS2_ARG_CONV_EXCL="/sdcard/a.png" adb push /c/a.png /sdcard/a.png'],
    'wsl ls /mnt/c',
    ['gh api /repos/acme/site/issues', 'gh api repos/acme/site/issues'],
    'aws ssm get-parameter --name /a/b',
    'az role assignment list --scope /subscriptions/1',
    'openssl req -subj /CN=localhost -new',
    'ng build --base-href=/app/',
  ]);
  allows([
    'taskkill //F //PID 4242; taskkill /?',
    `${OFF} taskkill /F /PID 4242`,
    'PS> taskkill /F /PID 4242',
    'msbuild -p:Configuration=Release /c/a/b.sln',
    'cscript //nologo a.vbs',
    'tree /etc; ls /F; node /c/a.js /api',
    'gh api repos/acme/site/issues --input /tmp/a.json',
    'gh api "/repos/a/b?page=2"',
    'docker cp web:/etc/x /tmp/x',
    'docker run -v data:/app -v C:/work:/work img',
    'docker exec web sh -c "ls /var/log"',
    'docker exec web ls //var/log',
    'docker build -f /tmp/Dockerfile /c/app',
    'docker compose -f /tmp/a.yml run web',
    'aws s3 cp /c/a s3://b/c; aws lambda invoke --function-name f /tmp/out',
    'adb install /tmp/a.apk',
    'kubectl create -f /tmp/a.yml; docker secret create a /tmp/a',
    'ssh host ls /var/log',
    'echo taskkill /F',
  ]);
});

describe("unconverted-path, in MSBuild's properties", () => {
  const { denies, warns, allows } = casesFor('unconverted-path');
  denies([
    [`${OFF} dotnet publish /p:PublishDir=/d/out/x`, `${OFF} dotnet publish /p:PublishDir=D:/out/x`],
    ['PS> msbuild a.sln -p:OutputPath=/d/out', 'msbuild a.sln -p:OutputPath=D:/out'],
  ]);
  warns([[`${OFF} msbuild /p:KeyFile=/d/a.snk`, `${OFF} msbuild /p:KeyFile=D:/a.snk`]]);
  allows([
    `${OFF} msbuild /p:OutDir=D:/out /p:BaseHref=/c/app/`,
    `${OFF} docker run img dotnet build /p:OutDir=/d/out`,
    `${OFF} echo /p:OutDir=/d/out`,
  ]);
});

describe('unsafe-delete, however the folder is reached', () => {
  const { denies, allows } = casesFor('unsafe-delete', { home: r`C:\Users\me` });
  denies(
    [
      r`PS> Get-ChildItem C:\ | Remove-Item -Recurse`,
      r`PS> gci -Path D:\* -Force -ErrorAction SilentlyContinue | rm -r -fo`,
      'PS> cd $HOME; ls | Remove-Item -Recurse',
      'PS> Get-Item ~ | Remove-Item -Recurse',
      r`PS> $all = ls D:\; $all | Remove-Item -Recurse`,
      r`PS> 'a', 'D:\' | Remove-Item -Recurse`,
      'rm -rf ~/{*,.*}',
      'rm -rf ~/{,.}*',
      'find ~ -delete',
      'find /d -mindepth 1 -delete',
      `(HOME=/tmp/h); bash -c 'rm -rf "$HOME"'`,
    ].map((text) => [text, null]),
  );
  allows([
    r`PS> ls C:\ | Where-Object Name -eq a | Remove-Item -Recurse`,
    r`PS> ls C:\ | ? { $_.Name -eq 'a' } | Remove-Item -Recurse`,
    ...['-Filter a*', '*.log', '-Include a', '-File', '@options', '$filter'].map(
      (filter) => r`PS> ls C:\ ${filter} | Remove-Item -Recurse`,
    ),
    r`PS> ls C:\*.log | Remove-Item -Recurse`,
    r`PS> (ls C:\)[0] | Remove-Item -Recurse; (ls C:\).Where({ $_.a }) | Remove-Item -Recurse`,
    r`PS> (ls C:\) -match 'a' | Remove-Item -Recurse`,
    r`PS> ls C:\ | Remove-Item -Recurse -WhatIf`,
    r`PS> ls C:\ | Remove-Item -Recurse -Include a`,
    r`PS> ls C:\ | Remove-Item -Recurse -Path { "$_\cache" }`,
    'PS> $old = ls; cd $HOME; $old | Remove-Item -Recurse',
    'PS> cd $HOME; Get-Item build | ls | Remove-Item -Recurse',
    'PS> ls | Remove-Item -Recurse',
    `HOME=$(mktemp -d); bash -c 'rm -rf "$HOME"'`,
    'cd ~ && z app && rm -rf *',
    'PS> cd $HOME; z app; Remove-Item -Recurse *',
    'rm -rf ~/{a,b} ~/{*.log,*.tmp} ~/a{*,.*} ~/{a,b}*',
    'find ~ -name a -delete; find ~ -empty -delete; find ~ -type l -delete; find ~; find . -delete',
    `HOME=/tmp/h; sh -c 'rm -rf ~'`,
    r`USERPROFILE='D:\h'; cmd //c 'rd /s /q %USERPROFILE%'`,
  ]);
});

describe('a test for a file that only Linux has', () => {
  const { denies, allows } = casesFor('unconverted-path');
  denies([['PS> if (Test-Path /proc) { ls } else { mkdir /opt/x }', null]]);
  allows(['PS> if (Test-Path /proc) { mkdir /opt/x }', "PS> if (Test-Path '/etc/os-release') { mkdir /opt/x }"]);
});

describe('under WSL', () => {
  const setting = { linuxDrives: [] };
  casesFor('silent-cmd', setting).allows(['cmd.exe /c dir']);
  casesFor('mangled-argument', setting).allows(['docker exec web ls /var', 'taskkill.exe /F /PID 1']);
  casesFor('unconverted-path', setting).allows([`python3 -c "open('/home/me/x','w')"`]);
});
