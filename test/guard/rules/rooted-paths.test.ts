import { describe, expect, test } from 'vitest';
import { casesFor, casesForEnabled, verdictOn } from '../../support/guard.ts';

const r = String.raw;
const OFF = 'MSYS_NO_PATHCONV=1';
const env = { USERPROFILE: r`C:\Users\me`, TEMP: r`C:\Users\me\Temp` };
const FOLDERS = ['D:\\', 'C:\\', r`D:\out`, r`C:\opt`, r`C:\home`];
const FILES = [r`D:\out\old`, r`C:\Users\me\Temp\earlier.json`];
const disk = { isFolder: (path) => FOLDERS.includes(path), exists: (path) => [...FOLDERS, ...FILES].includes(path) };
const { denies, warns, allows } = casesFor('unconverted-path', { env, disk });

describe('a POSIX path on no drive', () => {
  denies([
    ['Write /home/user/repo/plan.md', r`C:\repo\plan.md`],
    ['Write /home/user/.config/a', r`C:\Users\me\.config\a`],
    ['PS> mkdir /workspace/out', 'mkdir ./out'],
    [`python -c "open('/home/user/a.txt','w')"`, `python -c "open('C:/Users/me/a.txt','w')"`],
    [`${OFF} git clone url /var/www`, null],
    ['PS> mkdir /mnt/data/x', null],
    ['PS> git log > /reports/log.txt', null],
  ]);
  warns([
    [`${OFF} tool --output /srv/a`, null],
    [`python -c "client.copy('a', '/bucket/b')"`, null],
    [`python -c "if sys.platform == 'linux': open('/var/a','w')"`, null],
  ]);
  allows([
    'mkdir -p /home/user/a; git clone url /opt2/a',
    'PS> mkdir /opt/tools',
    'PS> Copy-Item a -Destination /home/x -ToSession $s',
    'PS> Invoke-Command -HostName h { mkdir /home/x }',
    'PS> mkdir /Users/me/a',
    r`PS> mkdir \builds\a`,
    'PS> Get-Content /etc/hosts',
    'PS> xcopy a /exclude',
    'PS> git init //server/share/a',
    `node -e "fetch('/api/users'); app.post('/a/b/c', save)"`,
    r`Write C:\Users\me\app\home\plan.md`,
  ]);
});

describe('the output of a program that is not listed', () => {
  denies([
    ['PS> convert a.png /d/out/new.png', 'convert a.png D:/out/new.png'],
    'PS> openssl rand -out /d/elsewhere/x 8',
    `${OFF} pg_dump -f /d/out/new`,
  ]);
  warns([
    'PS> convert /d/out/old a.png',
    'PS> convert a.png /d/missing/new.png',
    'PS> Get-Content /d/out/new',
    'PS> node test.js /c/route',
    'PS> aws s3api get-object --bucket b --key k /d/out/x',
  ]);
  allows([
    'convert a.png /d/out/new.png',
    'PS> aws ssm get-parameter --name /c/key',
    'PS> az keyvault show --id /d/app/key',
  ]);
});

describe('a path in a variable', () => {
  warns([
    [`${OFF} AWS_CONFIG_FILE=/c/a/config aws s3 ls`, `${OFF} AWS_CONFIG_FILE=C:/a/config aws s3 ls`],
    `export CARGO_TARGET_DIR=/d/target; ${OFF} cargo build`,
    `${OFF} env OUT=/d/out node a.js`,
    ["PS> $env:GIT_DIR = '/d/app/.git'; git status", "$env:GIT_DIR = 'D:/app/.git'; git status"],
  ]);
  allows([
    'AWS_CONFIG_FILE=/c/a/config aws s3 ls',
    "MSYS2_ARG_CONV_EXCL='*' OUT=/d/out node a.js",
    `OUT_DIR=/d/out; ${OFF} node a.js`,
    `${OFF} PATH=/c/tools:$PATH node a.js`,
    `export SRC_DIR=/d/src; ${OFF} docker run img`,
    `OUT_DIR=/d/out node a.js; ${OFF} node b.js`,
    'OUT_DIR=/d/out pwsh -c "node a.js"',
    "PS> $env:OUT_DIR = '/d/out'; bash a.sh",
  ]);
});

describe("a file in Git Bash's /tmp", () => {
  warns([
    [`curl url > /tmp/r; python -c "open('/tmp/r')"`, `curl url > /tmp/r; python -c "open('$(cygpath -m /tmp)/r')"`],
    `curl -o /tmp/r url; node -e "require('/tmp/r')"`,
    `python -c "open('/tmp/earlier.json')"`,
  ]);
  allows(['curl url > /tmp/r; python a.py /tmp/r', `python -c "open('/tmp/other')"`]);
});

describe('more writes in inline code', () => {
  const cases = casesFor('drive-root-tmp', { env });
  cases.denies([
    `python -c "os.system('echo a > /tmp/b')"`,
    `python -c "subprocess.run('mkdir /tmp/b', shell=True)"`,
    `node -e "require('child_process').execSync('ls >/tmp/b')"`,
    `python -c "os.open('/tmp/b', os.O_WRONLY | os.O_CREAT)"`,
    `python -c "image.save('/tmp/b.png')"`,
    `python -c "tarfile.open('/tmp/b.tgz', 'w:gz')"`,
    `python -c "tempfile.mkstemp(dir='/tmp')"`,
  ]);
  cases.allows([
    `python -c "os.system('ssh host ls > /tmp/b')"`,
    `python -c "client.exec_command('ls > /tmp/b')"`,
    `python -c "os.open('/tmp/b', os.O_RDONLY)"`,
    `python -c "print('ls > /tmp/b')"`,
  ]);
});

describe('code for another operating system', () => {
  const cases = casesFor('drive-root-tmp', { env });
  const [ps, sh] = ['mkdir /tmp/a', 'mkdir /c/tmp/a'];
  cases.allows([
    `PS> if ($IsLinux -or $IsMacOS) { ${ps} }`,
    `PS> if ("\${env:RUNNER_OS}" -eq 'ubuntu-latest') { ${ps} }`,
    `if [ "\${RUNNER_OS#___}" = Linux ]; then ${sh}; fi`,
    `PS> if (-not $IsWindows) { ${ps} }`,
    `PS> if ($IsWindows) { ls } elseif ($a) { ${ps} } else { ${ps} }`,
    `PS> if ($env:OS -ne 'Windows_NT') { ${ps} }`,
    `PS> if ($a -eq 1 -and $PSVersionTable.Platform -eq 'Unix') { ${ps} }`,
    `PS> if ([RuntimeInformation]::IsOSPlatform([OSPlatform]::Linux)) { ${ps} }`,
    `PS> function f { if (!$IsLinux) { return }; ${ps} }`,
    "PS> $d = if ($IsLinux) { '/tmp' } else { $env:TEMP }; mkdir $d/a",
    "PS> if ($IsWindows) { $d = $env:TEMP } else { $d = '/tmp' }; mkdir $d/a",
    `if [[ $OSTYPE == linux* ]]; then ${sh}; fi`,
    `if [ "$(uname -s)" = Darwin ]; then ${sh}; fi`,
    `if [[ $OSTYPE == msys || $OSTYPE == cygwin ]]; then :; else ${sh}; fi`,
    `os=$(uname); case "$os" in Linux*|Darwin*) ${sh};; esac`,
    `case $OSTYPE in msys*) :;; *) ${sh};; esac`,
    `uname | grep -q Linux && ${sh}`,
    `[ "$(uname)" = Linux ] || exit 0; ${sh}`,
  ]);
  cases.denies([
    `PS> if ($IsWindows) { ${ps} }`,
    `PS> if ($IsLinux -or $force) { ${ps} }`,
    `PS> if ($IsLinux) { ls } else { ${ps} }`,
    `PS> if ($IsLinux) { return }; ${ps}`,
    `PS> if ($name -eq 'Linux') { ${ps} }`,
    `if [[ $OSTYPE != linux* ]]; then ${sh}; fi`,
    `if [ "$target" = linux ]; then ${sh}; fi`,
    `case $OSTYPE in linux*) :;; *) ${sh};; esac`,
    `[[ $OSTYPE == linux* ]] || ${sh}`,
  ]);
  casesFor('exported-suppressor').allows(['[[ $OSTYPE == linux* ]] && export MSYS_NO_PATHCONV=1']);
  casesForEnabled('dangerous-git').denies(['PS> if ($IsLinux) { git reset --hard }']);
});

describe('unsafe-delete', () => {
  const worktreeIn = (tree) => [r`D:\lanes\one`].find((path) => path.startsWith(tree));
  const linksOutOf = (tree) => (tree === r`D:\lanes\one` ? [r`D:\lanes\one\node_modules`] : []);
  const cases = casesFor('unsafe-delete', { env, disk: { worktreeIn, linksOutOf } });
  cases.denies(
    [
      r`PS> cmd /c "rd /s /q \"D:\my work\lanes\one\""`,
      r`PS> cmd /c "rmdir /s /q \"D:\work\one\""`,
      r`PS> $home = 'D:\scratch'; Remove-Item -Recurse -Force $home`,
      r`PS> Remove-Item -Recurse C:\*`,
      'PS> rm -r ~',
      r`PS> rm -r $env:USERPROFILE\*`,
      r`PS> cmd /c del /s /q %USERPROFILE%\*.*`,
      'rm -rf /d',
      'rm -rf /c/*',
      'rm -rf /',
      'rm -rf build ~/',
      'rm -rf "$HOME"/*',
      'rm -r /c/Users',
      'cd ~ && rm -rf *',
      'rm -rf ..',
      'trash ~',
      `python -c "shutil.rmtree('C:/Users/me')"`,
    ].map((text) => [text, null]),
  );
  cases.warns([
    ['rm -rf /d/lanes/one', 'drive-litter clean --worktree D:/lanes/one'],
    ['rm -rf /d/lanes', null],
    ['git worktree remove D:/lanes/one', 'drive-litter clean --worktree D:/lanes/one'],
    ['dir=; rm -rf "$dir"/*', null],
    ['rm -rf "$dir"/*', null],
    ['name=; f() { rm -rf "$HOME/$name"; }; trap f EXIT; name=a', null],
  ]);
  cases.allows([
    'rm -rf ~/.cache/a ~/*.log "$HOME/$name" /c/$name "${dir:?}"/* *',
    `python -c "shutil.rmtree('C:/Users/me/' + name)"`,
    `python -c "shutil.rmtree(os.path.join('D:/', 'build'))"`,
    `export HOME=$(mktemp -d); bash -c 'rm -rf "$HOME"'`,
    "env HOME=/tmp/h sh -c 'rm -rf ~'",
    r`PS> $env:USERPROFILE = 'D:\h'; cmd /c "rd /s /q %USERPROFILE%"`,
    "rm -rf '~'",
    'rm /c/*',
    'rmdir /s /q /d',
    'rm -rf /q',
    'HOME=/tmp/h; rm -rf "$HOME"',
    'git worktree remove D:/lanes/two',
    'ssh host rm -rf /; docker run img rm -rf /',
    r`PS> $toolHome = 'D:\scratch'; Remove-Item -Recurse $toolHome`,
    r`PS> Remove-Item -Recurse ~\* -Include *.tmp`,
    r`PS> Remove-Item -Recurse .\~`,
    r`PS> cmd /c 'rd /s /q "D:\my work\one"'`,
    r`PS> Remove-Item -Recurse C:\ -WhatIf`,
  ]);

  test('the home folder is known by name where its path is not', () => {
    for (const text of ['rm -rf ~', 'rm -rf "$HOME"', 'PS> rm -r $HOME']) expect(verdictOn(text).decision).toBe('deny');
  });
});

describe("dangerous-git, in git's other spellings", () => {
  const cases = casesForEnabled('dangerous-git');
  cases.denies([
    'git clean --f -d',
    'git reset --h HEAD~2',
    'git reset --soft --hard',
    'git switch --di main',
    'git worktree remove --fo a',
    ['git clean -fn --no-dry-run', null],
    'git restore --staged --wo .',
    'git restore --staged --no-staged .',
    "git restore ':(glob)**'",
    "git checkout -- ':(top,icase)*'",
    ["git restore ':!docs'", null],
  ]);
  cases.allows([
    'git clean -f --no-force',
    'git clean -f --dry',
    'git push --force --no-force',
    'git push --follow-tags --force-with-lease',
    'git reset --hard --soft',
    'git restore --sta .',
    "git restore ':(glob)**/*.md'",
    "git restore src ':!src/a'",
  ]);
});
