import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../src/guard/analysis.ts';
import { CATALOGUE } from '../../src/guard/catalogue.ts';
import { objectionsTo } from '../../src/guard/objections.ts';
import { judge } from '../../src/guard/verdict.ts';
import { callOf, guardContext, verdictOn } from '../support/guard.ts';
import { contextOn, respellingsOn } from '../support/respellings.ts';

const r = String.raw;
const EXAMPLES = respellingsOn('H');

test('each kind that is applied by itself has an example, which test/windows runs', () => {
  const declared = Object.values(CATALOGUE).flatMap(({ respellings = {} }) =>
    Object.entries(respellings).flatMap(([shell, kinds]) => kinds.map((kind) => `${shell} ${kind}`)),
  );
  expect(new Set(EXAMPLES.map(({ shell, kind }) => `${shell} ${kind}`))).toEqual(new Set(declared));
});

test.each(EXAMPLES)('$command is corrected as $kind, unless autoFix is off', ({ shell, command, kind, setting }) => {
  const context = contextOn('H', setting);
  const kinds = objectionsTo(analyse({ shell, command }, context)).map(({ respelling }) => respelling?.kind);
  expect(kinds).toContain(kind);
  const { action, decision } = judge({ shell, command }, context);
  expect(action).toBe('correct');
  const switchedOff = judge({ shell, command }, contextOn('H', { ...setting, config: { autoFix: false } }));
  expect(switchedOff.action).toBe(decision === 'deny' ? 'refuse' : 'warn');
});

describe('is not corrected:', () => {
  const cases = {
    'it would set off a delete or a kill': [
      'taskkill /F /PID 4242',
      'cmd /c rd /s /q dist',
      'cmd /c ver && rm -rf dist',
      'rm -rf dist 2>nul',
      'robocopy a b /MIR',
      'reg delete Key /f',
      'gh api -X DELETE /repos/a/b',
      'docker exec web rm /srv/a',
      r`rm C:\work\a.txt`,
      'powershell -c "ps node | % { $_.Kill() }"',
      '$tool 2>nul',
      'cmd /c "git push -f"',
      'cmd /c "if exist dist rd/s/q dist"',
      'cmd /c "taskkill/f /im node.exe"',
      'cmd /c npm run db:reset',
      'make distclean 2>$null',
      'docker exec db /usr/bin/dropdb app',
      'docker exec web /app/wipe_users.sh',
      `gh api /graphql -f query='mutation { deleteIssue }'`,
      'git show a/b:.c && git switch -f main',
      'git show a/b:.c && git push -uf origin a',
      r`setx PATH "$PATH;C:\tools" /M`,
      'icacls . /reset /T',
      'powershell -c "Get-Volume | % { Format-Volume $_ }"',
      `powershell -c "[Environment]::SetEnvironmentVariable('Path', $null, 'User')"`,
      'PS> gci 2>/dev/null | % { $_.Delete() }',
      'PS> gps node 2>/dev/null | % { $_.Kill() }',
      'PS> gci 2>/dev/null | % { [IO.File]::WriteAllText($_, "") }',
    ],
    'it would write to the wrong place': [
      r`mkdir C:\work\a`,
      r`cp a "C:\work\"`,
      'PS> mkdir /d/a',
      'pip install a>=2',
      'echo a >logs/nul',
      'export MSYS_NO_PATHCONV=1; git show a/b:.c',
    ],
    'it translates between shells': ['Test-Path a', 'dir /b', 'copy a b', 'PS> export A=1', 'cat "%TEMP%/a"'],
    'the mistake is in a script for another shell': ['bash -c "ls 2>nul"', `PS> bash -c 'cmd /c ver'`],
    'something else is left to object to': ['ls 2>nul; git worktree prune', 'ls 2>nul; del a', r`tool a\b 2>nul`],
    'an argument would still be mangled': ['cmd /c git show origin/main:.github/a'],
    'the text may mean something else': [
      'explorer /d',
      'aws s3 cp /data/a s3://b',
      'az storage blob download --file /data/a',
      'gh api --input /data/a repos/a',
      'wsl --import a /data/a a.tar',
      'adb pull /sdcard/a /out',
      'mkdir a && powershell -c "ii $_"',
      'powershell -c "ps -Id $pid"',
      'cmd /k ver',
      r`find C:\work -regex .*\.c`,
      r`ls C:\$Recycle.Bin`,
      r`tar -tf C:\a.tar`,
      'docker run -v /tmp/a:/a img',
      'docker run --mount type=bind,source=/tmp/a,target=/a img',
      'powershell -c "ls $dir | % { $_.Name }"',
      r`powershell -c "$a = 'b'; $c = 'd'; ls $a\$c"`,
      r`powershell -c "ls \\host\share | % { $_.Name }"`,
      'cmd /c curl "https://a.test/?b=1&c=2"',
      'cmd /c npm install "react@^18"',
      'findstr /s "/api/users" a.ts',
    ],
    'a prefix would reach a path that is not spelled out': ['git -C "$a" show a/b:.c', 'xargs docker exec web ls /srv'],
    'its line endings would change too': ['ls 2>nul\r\nls'],
  };
  test.each(Object.entries(cases).flatMap(([why, texts]) => texts.map((text) => [text, why])))(
    '%j, since %s',
    (text) => {
      expect(['warn', 'refuse']).toContain(verdictOn(text).action);
    },
  );

  test('what a policy rule objects to, before or after', () => {
    const config = { rules: { 'dangerous-git': 'deny', 'no-verify': 'warn' } };
    expect(verdictOn('git push -f 2>nul', { config }).action).toBe('refuse');
    expect(verdictOn('git push --no-verify 2>nul', { config }).action).toBe('refuse');
  });

  test("with a prefix, where that would hide the command from the user's permissions", () => {
    for (const text of ['git show a/b:.c', 'docker exec web ls /srv', 'adb push /c/a /sdcard']) {
      expect([verdictOn(text).action, verdictOn(text, { forbidsPrefix: true }).action]).toEqual(['correct', 'warn']);
    }
  });
});

test.each([
  'grep -rn delete src 2>nul',
  'cat src/remove/DeleteDialog.tsx 2>nul',
  'dotnet restore /p:A=1',
  'git branch --list fix-d 2>nul',
  'cmd /c ver "&&" ver',
  'PS> gci -Force -ErrorAction Stop 2>/dev/null | Format-Table',
])('%s only looks as if it destroyed, and is corrected', (text) => expect(verdictOn(text).action).toBe('correct'));

test('a test for WSL keeps its answer', () => {
  const actionOn = (command) => judge({ shell: 'bash', command }, contextOn('H')).action;
  expect(['ls /mnt/h/home', 'if ls /mnt/h/home >/dev/null; then a; fi'].map(actionOn)).toEqual(['correct', 'warn']);
});

test.each([
  ['kubectl exec web -- ls /srv', 'MSYS2_ARG_CONV_EXCL="*" kubectl exec web -- ls /srv'],
  ['GIT_INDEX_FILE=/tmp/a git show a/b:.c', 'MSYS2_ARG_CONV_EXCL="*" GIT_INDEX_FILE=/tmp/a git show a/b:.c'],
  ['export A=~/a; docker exec web ls /srv', 'export A=~/a; MSYS2_ARG_CONV_EXCL="*" docker exec web ls /srv'],
])("a variable's path is still converted in %s", (text, fix) => {
  expect(verdictOn(text)).toMatchObject({ action: 'correct', findings: [{ fix }] });
});

test("cmd's delete is seen with its switches joined to it", () => {
  expect(verdictOn('cmd //c "rd/s/q D:\\\\"').findings).toMatchObject([{ rule: 'unsafe-delete', level: 'deny' }]);
});

test('a fix that would leave another mistake in place is not offered', () => {
  expect(verdictOn('ls 2>nul; del a').findings.map(({ fix }) => fix)).toEqual([null, null]);
});

describe('where the shell is a guess', () => {
  const guessed = (command) =>
    judge({ shell: 'powershell', command, isShellGuessed: true }, guardContext({ env: { TEMP: r`C:\Temp` } }));

  test.each(['echo x 2>nul', 'git fetch 2>/dev/null', r`mkdir %TEMP%\a`, 'git init /tmp/a', 'mkdir $TMPDIR/a'])(
    '%s gets no advice that would litter in cmd or Git Bash',
    (command) => {
      const { action, findings } = guessed(command);
      expect(['warn', 'refuse']).toContain(action);
      expect(JSON.stringify(findings)).not.toMatch(/>\$null|to \$null|\$env:/);
    },
  );

  test('a cmdlet settles it', () => {
    expect(guessed('Get-Item a 2>/dev/null')).toMatchObject({
      action: 'correct',
      findings: [{ fix: 'Get-Item a 2>$null' }],
    });
  });
});

describe('# drive-litter-ignore', () => {
  const config = { rules: { 'dangerous-git': 'deny' } };
  test.each([
    ['mkdir /c/tmp/a # drive-litter-ignore drive-root-tmp', 'ask'],
    ['# drive-litter-ignore nul-redirect, drive-root-tmp -- a test needs it\nmkdir /c/tmp/a', 'ask'],
    ['PS> mkdir /d/a # drive-litter-ignore', 'ask'],
    ['ls >nul # drive-litter-ignore nul-redirect', 'ask'],
    ['git worktree prune # drive-litter-ignore worktree-prune', 'allow'],
    ['mkdir /c/tmp/a # drive-litter-ignore nul-redirect', 'refuse'],
    ['mkdir /c/tmp/a; echo " # drive-litter-ignore"', 'refuse'],
    ['cat >/c/tmp/a <<E\n# drive-litter-ignore\nE', 'refuse'],
    ['rm -rf /d/ # drive-litter-ignore unsafe-delete', 'refuse'],
    ['git reset --hard # drive-litter-ignore dangerous-git', 'refuse'],
    [`${'$('.repeat(99)}\n# drive-litter-ignore budget-exhausted`, 'refuse'],
  ])('%j: %s', (text, action) => expect(verdictOn(text, { config }).action).toBe(action));

  test('does not waive phantom-removal', () => {
    const disk = { worktreeIn: (tree) => tree };
    expect(judge(callOf('rm -rf /d/d # drive-litter-ignore'), guardContext({ disk })).action).toBe('refuse');
  });
});

test('a correction changes only the commands that it names, and a second changes nothing', () => {
  const context = contextOn('H');
  const fixOf = (command) => judge({ shell: 'bash', command }, context).findings[0]?.fix;
  // An open quote changes how the rest is read, and a `cd` which files the rest finds.
  const mistakes = EXAMPLES.filter(
    ({ shell, kind, setting, command }) =>
      shell === 'bash' && kind !== 'closing-quote' && !setting.forbidsPrefix && !command.startsWith('cd '),
  );
  const mistake = fc.constantFrom(...mistakes.map(({ command }) => [command, fixOf(command)]));
  // The same text as data, and harmless commands that look like it.
  const quoted = mistake.map(([typed]) => `echo '${typed.replaceAll("'", r`'\''`)}'`);
  const commented = mistake.map(([typed]) => `: # ${typed}\n:`);
  const inDocument = mistake.map(([typed]) => `cat <<'E'\n${typed}\nE\n:`);
  const harmless = fc.constantFrom('ls  nul.txt', 'git log origin/main', 'echo "é 😀"\t/c', 'a=/h/home', 'cmd //c ver');
  const bystander = fc.oneof(quoted, commented, inDocument, harmless).map((text) => [text, text]);
  const frame = fc.constantFrom('@', '@', '( @ )', '{ @; }', 'if a; then @; fi', 'echo "$(@)"');
  const part = fc.tuple(fc.oneof(mistake, bystander), frame, fc.constantFrom('; ', ' && ', ' || ', '\n'));

  let corrected = 0;
  const property = fc.property(fc.array(part, { minLength: 1, maxLength: 5 }), (parts) => {
    const [typed, expected] = [0, 1].map(
      (side) => `${parts.map(([texts, around, joint]) => around.replace('@', () => texts[side]) + joint).join('')}:`,
    );
    const { action, findings } = judge({ shell: 'bash', command: typed }, context);
    if (action !== 'correct') return;
    corrected++;
    expect(findings[0].fix).toBe(expected);
    expect(judge({ shell: 'bash', command: expected }, context)).toMatchObject({ action: 'allow', findings: [] });
  });
  fc.assert(property, { seed: 18, numRuns: 1000 });
  expect(corrected).toBeGreaterThan(500);
});
