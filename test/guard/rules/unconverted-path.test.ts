import { describe } from 'vitest';
import { casesFor } from '../../support/guard.ts';

const { denies, warns, allows } = casesFor('unconverted-path');
const OFF = 'MSYS_NO_PATHCONV=1';

describe('in Bash', () => {
  denies([
    [`${OFF} git worktree add -b x /d/wt/a main`, `${OFF} git worktree add -b x D:/wt/a main`],
    [`W=/d/wt; ${OFF} git clone url "$W/a"`, `W=D:/wt; ${OFF} git clone url "$W/a"`],
    [`${OFF} git clone url $PWD/a`, `${OFF} git clone url $(cygpath -m "$PWD")/a`],
    [`${OFF} git init /c/d/x`, `${OFF} git init C:/d/x`],
    `${OFF} git.exe -C . init /D/x`,
    `${OFF} git init "/d/$name"`,
    `${OFF} timeout 9 node build.js --out-dir=/d/x`,
    `${OFF} curl -sLo /d/x url`,
    `${OFF} curl -o/d/x url`,
    `${OFF} python -m venv /d/x`,
    `${OFF} npm install --prefix /d/x`,
    `${OFF} npm --prefix /d/x install`,
    `${OFF} docker save -o /d/x.tar image`,
    `${OFF} robocopy src /d/x /e`,
    `MSYS2_ARG_CONV_EXCL='/d' git init /d/x`,
    `for p in /c/a /d/b; do ${OFF} git init $p; done`,
    `f() { git init "$1"; }; ${OFF} f /d/x`,
    `args=(init /d/x); ${OFF} git "\${args[@]}"`,
    `${OFF} git init \${OUT:-/d/x}`,
    `git init "/d/it's"`,
    `bash -s /d/x <<'EOF'\n${OFF} git init "$1"\nEOF`,
    ['cmd //c "mkdir /d/x"', 'cmd //c "mkdir D:\\\\x"'],
    `pwsh -NoProfile -Command "New-Item /d/x"`,
  ]);
  warns([`${OFF} git -C /d/repo status`, `${OFF} node /d/x.js`, `${OFF} ./tool /d/x`, `npx eslint '/d/src/*.ts'`]);
  allows([
    'git worktree add /d/wt/a',
    `${OFF}; git init /d/x`,
    `${OFF} git status; git init /d/x`,
    `${OFF} mkdir -p /d/x`,
    `${OFF} git log > /d/x`,
    `${OFF} git init /q/x`,
    `${OFF} git init D:/x`,
    `${OFF} git commit -m /d/x`,
    `${OFF} git grep /d/`,
    `${OFF} rg /d/ src`,
    `${OFF} cmd /c dir /d`,
    `${OFF} robocopy a b /c /d`,
    `${OFF} docker run -v /d/x:/c/x -w /c/x image mkdir /d/x`,
    `${OFF} docker cp a box:/d/x`,
    `${OFF} wsl mkdir /d/x`,
    `${OFF} kubectl exec pod -- ls /d/x`,
    `MSYS2_ARG_CONV_EXCL='/c' git init /d/x`,
    'git add /d/repo/*.ts',
    "sed -n '/d/p' file",
    "[ -d '/d/x*' ]",
    "f() { :; }; f '/d/x*'",
    'cmd //c mkdir /d/x',
    'pwsh -Command mkdir /d/x',
  ]);
});

describe('in inline code', () => {
  denies([
    [`python -c "open('/d/x','w')"`, `python -c "open('D:/x','w')"`],
    `python3 -c 'import os; os.makedirs("/d/x")'`,
    `python -c 'import os; p="/d/x"; os.mkdir(p)'`,
    `node -e 'const p="/d/x"\nfs.mkdirSync(p)'`,
    `py -3 -c "from pathlib import Path; Path('/d/x').write_text('a')"`,
    `python -c "import shutil; shutil.copy('a', '/d/x')"`,
    `uv run python -c "open('/d/x','w')"`,
    `conda run -n app python -c "open('/d/x','w')"`,
    `python -c "torch.save(model, '/d/x.pt')"`,
    `python -c "page.screenshot(path='/d/x.png')"`,
    `node -e "page.screenshot({ path: '/d/x.png' })"`,
    `node -e "fs.mkdirSync('/d/x/' + name)"`,
    `node -e "fs.mkdirSync(process.argv[1] || '/d/x')"`,
    `python - <<'EOF'\nout = Path('/d/x') / 'y'\nout.parent.mkdir(parents=True)\nEOF`,
    `python <<EOF\nroot = r"/d/x"\nwith open(f"{root}/a", mode="a") as f: pass\nEOF`,
    `python <<EOF\nopen(os.path.join('/d/x', name), 'wb')\nEOF`,
    `P=/d/x; python -c "df.to_csv('$P/a.csv')"`,
    `node -e "require('fs').mkdirSync('/d/x')"`,
    "node -e 'const p = `/d/x`; fs.writeFileSync(p, text)'",
    `bash -c "python -c \\"open('/d/x','w')\\""`,
    `PS> python -c "open('/d/x','w')"`,
    `PS> @'\nopen('/d/x','w')\n'@ | python -`,
  ]);
  warns([
    `python -c "print(open('/d/x').read())"`,
    `node -p "fs.readFileSync('/d/x')"`,
    `python -c "print(to_windows('/d/x'))"`,
  ]);
  allows([
    `node -e 'require("fs").mkdirSync("/d/x")'`,
    `python -c "print('/d/x')"`,
    `node -e "fs.writeFileSync(root + '/d/x', text)"`,
    `python -c "tail = '/d/x'; open(root + tail, 'w')"`,
    `python -c "print(p.replace('/d/', 'D:/'))"`,
    `python -c "open('a','w').write('/d/x')"`,
    `python -c "# open('/d/x','w')"`,
    `node -e "/* fs.mkdirSync('/d/x') */ fs.writeFileSync('a', '/d/x')"`,
    `python script.py <<EOF\nopen('/d/x','w')\nEOF`,
    `perl -e "print '/d/x'"`,
  ]);
});

describe('in PowerShell', () => {
  denies([
    ['PS> git worktree add /d/wt/a', 'git worktree add D:/wt/a'],
    ["PS> $p = '/d/x'; mkdir $p", "$p = 'D:/x'; mkdir $p"],
    'PS> New-Item -ItemType Directory -Force -Path /d/x',
    'PS> ni -Path:/d/x',
    'PS> New-Item -Path a,/d/x',
    'PS> md \\d\\x',
    'PS> Set-Content /d/x text',
    'PS> Get-Date | Out-File -Append /d/x',
    'PS> Get-Date > /d/x',
    'PS> cp a -Dest /d/x',
    'PS> Copy-Item -Recurse a,b /d/x',
    'PS> Expand-Archive a.zip -DestinationPath /d/x',
    'PS> iwr url -OutFile /d/x',
    'PS> curl url -OutFile /d/x',
    'PS> py -3 -m venv /d/x',
    'PS> xcopy src /d/x /e',
    'PS> aws s3 cp s3://a/b /d/x',
    'PS> cmd /d/c mkdir /d/x',
    'PS> mkdir (Join-Path /d/x y)',
    'PS> tar -czf /d/x.tgz src',
    'PS> tar xf a.tar -C /d/x',
    "PS> [IO.File]::WriteAllText('/d/x', 'a')",
    "PS> Start-Process git -ArgumentList 'init', '/d/x'",
    ['PS> cmd /c "mkdir /d/x"', 'cmd /c "mkdir D:\\x"'],
    [`PS> pwsh -EncodedCommand ${Buffer.from('mkdir /d/x', 'utf16le').toString('base64')}`, null],
  ]);
  warns(['PS> Get-Content /d/x', 'PS> cd /d/repo', 'PS> Copy-Item /d/x here', 'PS> Get-Acl -Path /d/x', 'PS> rm /d/x']);
  allows([
    'PS> Write-Host /d/x',
    'PS> Set-Content notes.md /d/x',
    'PS> Set-Content -Path notes.md -Value /d/x',
    'PS> Select-String /d/ notes.md',
    "PS> bash -c 'git init /d/x'",
    'PS> wsl ls /d/x',
    'PS> cmd /c dir /d',
    'PS> cmd /c dir /d/s',
    'PS> xcopy src /d/y out',
    "PS> rg -C 3 '/c/Users' src",
    'PS> aws ssm get-parameter --name /c/key',
    'PS> mkdir D:/x',
    'PS> mkdir /d/x -WhatIf',
  ]);
});

describe('in the spelling of WSL or Cygwin', () => {
  denies([
    ['PS> mkdir /mnt/d/x', 'mkdir D:/x'],
    [`${OFF} git init /cygdrive/d/x`, `${OFF} git init D:/x`],
    [`python -c "open('/mnt/d/x','w')"`, `python -c "open('D:/x','w')"`],
    ['Write /mnt/d/app/a.ts', 'D:\\app\\a.ts'],
    ['Write \\mnt\\d\\app\\a.ts', 'D:\\app\\a.ts'],
  ]);
  warns(['PS> cd /mnt/c/repo']);
  allows(['PS> mkdir /mnt/q/x', 'PS> wsl mkdir /mnt/d/x', 'PS> bash /mnt/d/x.sh']);
  casesFor('unconverted-path', { env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: '/mnt' } }).allows(['Write /mnt/d/app/a.ts']);
});

describe('under an inherited suppressor', () => {
  const cases = casesFor('unconverted-path', { env: { MSYS_NO_PATHCONV: '', HOME: 'C:\\Users\\me' } });
  cases.denies(['git init /d/x', ['git init ~/x', 'git init "$(cygpath -m ~)"/x']]);
  cases.allows(['unset MSYS_NO_PATHCONV; git init /d/x', 'env -u MSYS_NO_PATHCONV git init /d/x']);
});

describe('for a file tool', () => {
  const setting = { disk: { isFolder: (path) => path === 'D:\\app' } };
  const cases = casesFor('unconverted-path', setting);
  cases.denies([
    ['Write /d/app/a.ts', 'D:\\app\\a.ts'],
    ['Write \\d\\new\\a.ts', 'D:\\new\\a.ts'],
    ['Write C:\\d\\app\\a.ts', 'D:\\app\\a.ts'],
    ['Write c:/D/app/a.ts', 'D:\\app\\a.ts'],
  ]);
  cases.allows(['Write D:\\app\\a.ts', 'Write C:\\d\\other\\a.ts', 'Write /q/app/a.ts', 'Write src/d/a.ts']);
  casesFor('unconverted-path', { ...setting, cwd: 'C:\\d\\app' }).allows(['Write C:\\d\\app\\b.ts']);
  casesFor('unconverted-path', { ...setting, config: { ignore: ['c:/d'] } }).allows(['Write C:\\d\\app\\c.ts']);
});
