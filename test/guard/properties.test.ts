import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../src/guard/verdict.ts';
import { isPrintable } from '../../src/paths/printable.ts';
import { callOf, EVERY_RULE, guardContext } from '../support/guard.ts';

const RUNS = { seed: 20, numRuns: Number(process.env.PROPERTY_RUNS ?? 3000) };

const oneOf = (...choices) => fc.constantFrom(...choices);

const path = oneOf(
  ...String.raw`/d/x /D/d /c/tmp/x /tmp/x C:\tmp\x C:/TMP D:\a\b \d\x /d/x* /d/a@@b /d/~x /d/a:b /d/[x] /d/x? ~/x ../tmp
    /mnt/d/x /cygdrive/d/x* - -- d tmp nul NUL a/b:.c "/d/x" '/d/a;b' /d/"x" /""d/x t''mp n"u"l $p "$p/y" $PWD/x .`.split(
    /\s+/,
  ),
);
const head = oneOf(
  ...`git init|git clone u|git worktree add|git worktree prune|git show|git -C|git reset --hard|git commit -m|mkdir|cd|cp a
    |rm -r|Remove-Item -Recurse|r''m -r|echo|echo a >|ls 2>|node a.js --out|curl -o|Set-Content|ni|source|.|cmd /c md
    |bash -c|pwsh -c mkdir|export MSYS_NO_PATHCONV=1|MSYS_NO_PATHCONV=1 git init|env MSYS2_ARG_CONV_EXCL=/ git init
    |export MSYS_NO"_PATHCONV"=1|$env:MSYS_NO_PATHCONV=1; bash|p=/d/x; ls|python -c|npx|xargs`
    .split('|')
    .map((text) => text.trim()),
);
const simple = fc.tuple(head, fc.array(path, { maxLength: 2 })).map(([start, paths]) => [start, ...paths].join(' '));
const wrapped = fc
  .tuple(
    simple,
    oneOf('@', '@', '@', '(@)', '{ @; }', 'if a; then @; fi', 'f() { @; }; f', 'a $(@)', 'sh <<E\n@\nE\n:'),
  )
  .map(([inner, outer]) => outer.replace('@', () => inner));
const command = fc
  .tuple(fc.array(wrapped, { minLength: 1, maxLength: 3 }), oneOf('; ', ' && ', ' | ', '\n'))
  .map(([parts, separator]) => parts.join(separator));

const noise = oneOf(...'\'"`\\$(){}[]<>|&;#@=*~% \n\r\0\x1b'.split(''), '<<E', '$(', '${', '\u201c', '--%');
const damaged = fc
  .tuple(command, fc.array(fc.tuple(fc.nat(80), noise), { maxLength: 3 }))
  .map(([text, insertions]) =>
    insertions.reduce((sofar, [at, mark]) => sofar.slice(0, at) + mark + sofar.slice(at), text),
  );

const callFrom = (text) => fc.record({ shell: oneOf('bash', 'powershell'), command: text });
const fileCall = path.map((filePath) => callOf(`Write ${filePath}`));

const disk = { worktreeIn: (tree) => tree, isFolder: () => true, readScript: () => 'export MSYS_NO_PATHCONV=1' };
const setting = fc.record({
  cwd: oneOf('C:\\repo', 'D:\\', 'D:\\d', 'C:\\tmp\\a', undefined),
  env: oneOf({}, {}, { HOME: 'C:\\Users\\me' }, { MSYS_NO_PATHCONV: '1' }),
  config: oneOf({}, {}, { rules: EVERY_RULE }),
  disk: fc.constant(disk),
});

test('no text makes the guard throw, or puts a control character in a message', () => {
  const anyText = fc.oneof(damaged, fc.string({ unit: noise }), fc.string({ unit: 'binary' }));
  const property = fc.property(fc.oneof(callFrom(anyText), fileCall), setting, (call, options) => {
    expect(judge(call, guardContext(options)).findings.filter(({ message }) => !isPrintable(message))).toEqual([]);
  });
  fc.assert(property, RUNS);
});

test('a command that is quoted as data fires nothing', () => {
  const asData = fc.oneof(
    command.map((text) => ({ shell: 'bash', command: `git commit -m '${text.replaceAll("'", "'\\''")}'` })),
    command.map((text) => ({ shell: 'bash', command: `cat <<'DATA'\n${text}\nDATA` })),
    command.map((text) => ({ shell: 'bash', command: `ssh host '${text.replaceAll("'", "'\\''")}'` })),
    command.map((text) => ({ shell: 'powershell', command: `Write-Host '${text.replaceAll("'", "''")}'` })),
    callFrom(command.map((text) => text.replace(/^/gm, '# '))),
  );
  fc.assert(
    fc.property(asData, (call) => judge(call, guardContext({ disk })).decision === 'allow'),
    RUNS,
  );
});

test('a fix is not refused, and breaks no syntax', () => {
  let fixes = 0;
  const property = fc.property(callFrom(command), setting, (call, options) => {
    const context = guardContext(options);
    const before = judge(call, context);
    const fix = before.findings.find((finding) => finding.fix)?.fix;
    if (!fix) return;
    fixes++;
    const after = judge({ ...call, command: fix }, context);
    expect(after.decision).not.toBe('deny');
    if (!before.flags.includes('special-construct')) expect(after.flags).not.toContain('special-construct');
  });
  fc.assert(property, RUNS);
  expect(fixes).toBeGreaterThan(RUNS.numRuns / 10);
});
