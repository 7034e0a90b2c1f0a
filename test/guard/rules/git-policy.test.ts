import { describe, expect, test } from 'vitest';
import { casesFor, casesForEnabled, verdictOn } from '../../support/guard.ts';

describe('dangerous-git', () => {
  const { denies, allows } = casesForEnabled('dangerous-git', { windows: false });
  denies([
    ['git reset --hard HEAD~1', 'git reset --keep HEAD~1'],
    ['git clean -xfd', 'git clean -n -xfd'],
    ['git push -f origin main', 'git push --force-with-lease origin main'],
    ['git push origin +main', 'git push --force-with-lease origin main'],
    ['git push -uf', 'git push --force-with-lease -u'],
    ['git checkout -- . && ls', 'git stash push && ls'],
    ['git worktree remove --force a', 'git worktree remove a'],
    'git push --mirror',
    ['git checkout main -- .', null],
    ['git restore --source=HEAD~1 .', null],
    ['git checkout --theirs .', null],
    ['git switch --discard-changes main', 'git switch main'],
    'git checkout HEAD *',
    'git checkout -f main',
    'git restore --staged --worktree :/',
    'git -C a -c x=y reset --hard',
    '/usr/bin/GIT.EXE reset --hard',
    'sudo -u me env A=1 git reset --hard',
    'find . -name a -exec git reset --hard \\;',
    'ls | xargs -n1 git clean -f',
    'g="git -C a"; $g reset --hard',
    'g() { git "$@"; }; g a; g b; g c; g d; g e; g reset --hard',
    'sh -c \'git "$@"\' _ reset --hard',
    "trap 'git reset --hard' EXIT",
    'echo `git reset --hard`',
    'pwsh -c "git reset --hard"',
    'cmd //c "cd a && git reset --hard"',
    'PS> & "C:\\Program Files\\Git\\cmd\\git.exe" reset --hard',
    'PS> ls | % { git clean -fd }',
    'PS> git restore .',
    ['$tool reset --hard', null],
    ['bash -c "$script"', null],
  ]);
  allows([
    'git reset --soft HEAD~1',
    'git reset -- --hard',
    'git clean -fdn',
    'git push --force --dry-run',
    'git push --force-with-lease',
    'git checkout -- a.txt',
    'git restore --staged .',
    'git worktree remove a',
    'git commit -m "git reset --hard"',
    'command -v git reset --hard',
    'ssh host git reset --hard',
    '"$root/bin/tool" reset --hard',
    "PS> Write-Host 'git reset --hard'",
  ]);
  casesFor('dangerous-git').allows(['git reset --hard # off by default']);
});

describe('no-verify', () => {
  const { denies, allows } = casesForEnabled('no-verify');
  denies([
    ['git commit --no-verify -m a', 'git commit -m a'],
    ['git commit -anm a', 'git commit -am a'],
    ['git -c core.hooksPath=/dev/null push', 'git push'],
    ['HUSKY=0 git commit', 'git commit'],
    'git push --no-verify',
    'export LEFTHOOK=0; git push',
    'env HUSKY=0 git commit',
    'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit',
    ["PS> $env:HUSKY = '0'; git commit", 'git commit'],
  ]);
  allows([
    'git push -n',
    'git commit -m -n',
    'git commit -uno',
    'git commit -m "--no-verify"',
    'HUSKY=0 npm ci',
    'HUSKY=1 git commit',
  ]);
});

describe('commit-convention', () => {
  const { denies, allows } = casesForEnabled('commit-convention');
  denies([
    ['git commit -am "Add it"', 'git commit -am "chore: Add it"'],
    'git commit -m wip',
    'git commit --message=wip',
    `git commit -m "$(cat <<'EOF'\nAdd it\n\nfeat: no\nEOF\n)"`,
    'git commit -F - <<EOF\nAdd it\nEOF',
    "PS> git commit -m @'\nAdd it\n'@",
  ]);
  allows([
    'git commit -m "fix(a)!: b" -m Body',
    'git commit --amend --no-edit',
    'git commit -m "$m"',
    'git tag -m a v1',
  ]);

  const custom = casesForEnabled('commit-convention', { config: { commitSubjectPattern: /^[A-Z]+-\d+ / } });
  custom.denies([['git commit -m "fix: a"', null]]);
  custom.allows(['git commit -m "AB-1 a"']);
});

describe('noncanonical-commit', () => {
  const { denies, allows } = casesForEnabled('noncanonical-commit');
  denies([
    ['git commit -m "Use `ls` for $HOME"', "git commit -m 'Use `ls` for $HOME'"],
    'PS> git commit -m "Costs $five"',
    ['PS> git commit -m "Subject`n`nBody"', null],
    ['m=a; git commit -m "$m"', null],
    ['git commit -m "$(cat <<EOF\nCosts $5\nEOF\n)"', null],
  ]);
  allows([
    "git commit -m 'Use `ls` for $HOME'",
    'git commit -m "Costs \\$5"',
    'git commit -m "$(cat <<\'EOF\'\nUse `ls` for $HOME\nEOF\n)"',
    'git commit -F "$file"',
    "PS> git commit -m @'\nCosts $five\n'@",
  ]);
});

describe('hook-bypass', () => {
  const { denies, allows } = casesForEnabled('hook-bypass');
  denies(
    [
      'echo a > src/a.ts',
      'printf "%s\\n" a >> /c/repo/a',
      'cat <<EOF > a\ntext\nEOF',
      'echo a | tee a',
      'PS> Set-Content a text',
      'PS> New-Item a -Value text',
      'echo "version=$v" > a',
      'PS> Add-Content -Path a -Value text',
      "PS> 'text' | Out-File a",
      "PS> 'text' > a",
    ].map((command) => [command, null]),
  );
  allows([
    'echo a > /dev/null',
    'echo a > /tmp/a',
    'echo a > ../other/a',
    'echo a >&2',
    'echo a 2> errors',
    'echo a >> "$GITHUB_OUTPUT"',
    'npm test > log',
    'cat a > b',
    'PS> Get-Date | Set-Content a',
    'PS> New-Item -ItemType Directory a',
    'PS> mkdir a, b',
    'PS> New-Item -ItemType Junction a -Value b',
    'PS> Set-Content a (git log)',
    'echo $! > pid',
    'echo "$(date)" > stamp',
  ]);

  const elsewhere = casesForEnabled('hook-bypass', { windows: false, cwd: undefined, hostCwd: '/home/me/app' });
  elsewhere.denies([
    ['echo a > b', null],
    ['echo a > /home/me/app/b', null],
  ]);
  elsewhere.allows(['echo a > /home/me/b']);

  test('reads a command with 50,000 targets once, not once for each', () => {
    const command = `PS> mkdir ${'a,'.repeat(50_000)}a`;
    expect(verdictOn(command, { config: { rules: { 'hook-bypass': 'deny' } } }).decision).toBe('allow');
  });
});

describe('a commitSubjectPattern that backtracks', () => {
  const { denies } = casesForEnabled('commit-convention', { config: { commitSubjectPattern: /^(a+)+$/ } });
  denies([[`git commit -m ${'a'.repeat(60)}b`, null]]);
});
