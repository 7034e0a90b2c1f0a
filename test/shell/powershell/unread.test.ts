import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_NESTING } from '../../../src/shell/budget.ts';
import { commandsOf, flagsOf, read } from './reading.ts';

describe('flags', () => {
  test.each([
    ['& $x', 'dynamic-invocation'],
    ['. $x', 'dynamic-invocation'],
    ['& "$x" a', 'dynamic-invocation'],
    ['& (Get-Command git) status', 'dynamic-invocation'],
    ['Invoke-Expression $x', 'dynamic-invocation'],
    ['irm example.test | iex', 'dynamic-invocation'],
    ['Invoke-Command -ScriptBlock $x', 'dynamic-invocation'],
    ['Start-Process $x', 'launcher'],
    ['Start-Process git -ArgumentList $x', 'launcher'],
    ['cmd /c $x', 'launcher'],
    ['pwsh -Command $x', 'launcher'],
    ['git --% log', 'special-construct'],
    ['class A { }', 'special-construct'],
    ["git 'unclosed", 'special-construct'],
    ['if ($x) { git', 'special-construct'],
    ['git <# unclosed', 'special-construct'],
    ['cat <<EOF', 'special-construct'],
    ["git commit -m @'\nunclosed\n '@", 'herestring-unbalanced'],
    ['git commit -m @"\nunclosed', 'herestring-unbalanced'],
    ['@"\n$(git status\n"@', 'herestring-subexpr'],
    ['@"\n$(if)\n"@', 'herestring-subexpr'],
    ['@"\n$(& $x)\n"@', 'dynamic-invocation', 'herestring-subexpr'],
    ["git status # @'", 'herestring-comment-char'],
    ['a "#" @" \r\nb\r\n"@', 'herestring-comment-char'],
  ])('%j sets %s', (text, ...flags) => expect(flagsOf(text)).toEqual(flags));

  test.each([
    '& git status',
    '& { git status }',
    '& "$PSScriptRoot\\build.ps1"',
    'iex "git status"',
    'Start-Process git status -WorkingDirectory $x',
    'Invoke-Command { git status }',
    "@'\n# heading\n'@",
  ])('%j sets none', (text) => expect(flagsOf(text)).toEqual([]));

  test.each([
    ['& $x', true],
    ['$x = $null; & $x', true],
    ["$x = 'node'; & $x", false],
    ["$x = 'git'; if ($y) { $x = 'node' }; & $x", true],
    ['$x = { node }; & $x', false],
    ['Start-Process node $x', false],
    ['iex "node $x"', true],
  ])('%j could run anything: %s', (text, runsAnything) => expect(read(text).unread).toMatchObject([{ runsAnything }]));

  test.each([
    "a; git commit -m 'unclosed",
    "a; git commit -m @'\nunclosed",
    'a; git commit -m @"\n$(if)\n"@',
    "git commit -F m # @'",
    "$g = 'git'; & $g status",
    "$g = 'git'; Start-Process $g $x",
  ])('the unread text of %j names its program', (text) => expect(read(text).unread[0].text).toContain('git'));

  test('the unread text of an unknown program names the variables set for it', () => {
    expect(read('$env:MSYS_NO_PATHCONV = 1; a; & $shell').unread[0].text).toBe('$env:MSYS_NO_PATHCONV = 1; & $shell');
  });

  test('every construct sets its own flag, and none hides what follows', () => {
    const text = ['& $x', 'Start-Process $y', 'a --% b', '@"\n$(c\n"@', "d @'", 'git reset --hard'].join('\n');
    expect(flagsOf(text)).toHaveLength(5);
    expect(commandsOf(text).at(-1)).toBe('git|reset|--hard');
  });

  test.each([') ] }', '$x = = 1', 'a | | b', 'class A { [void] B() {', '1 2', "a 'b", 'a "b', "@'\n '@"])(
    'reading goes on after %j',
    (error) => {
      expect(commandsOf(`${error}\ngit reset --hard`)).toContain('git|reset|--hard');
    },
  );
});

describe('the budget', () => {
  test.each([
    ['(', ')'],
    ['& { ', ' }'],
    ['"$(', ')x"'],
    ['@{ a = ', ' }'],
    ['$a[', ']'],
    ['if (1) { ', ' }'],
  ])('%j nests up to the limit', (opener, closer) => {
    const nest = (levels) => read(`${opener.repeat(levels)}1${closer.repeat(levels)}`).budgetExhausted;
    expect([nest(MAX_NESTING), nest(MAX_NESTING + 1)]).toEqual([false, true]);
  });

  test.each([
    ['a string that keeps growing', "$html += '<tr><td>one row of a table</td></tr>'\n".repeat(3000)],
    ['a string that keeps doubling', `$a = 'x'\n${'$a += $a\n'.repeat(100)}`],
    [
      'functions that each call the last twice',
      Array.from({ length: 80 }, (_, n) => `function f${n + 1} { f${n}; f${n} }`).join('\n'),
    ],
    ['loops within loops', `${'foreach ($a in 1,2,3,4) { '.repeat(30)}${'}'.repeat(30)}`],
  ])('covers %s', (_, text) => expect(commandsOf(`${text}\nlast`).at(-1)).toBe('last'));

  test.each(['$long', '$table.key', '@table'])('counts each use of %s', (use) => {
    const setup = `$long = '${'x'.repeat(100_000)}'; $table = @{ key = $long }`;
    expect(read(setup + `; a ${use}`.repeat(100)).budgetExhausted).toBe(true);
  });

  test('ends text that runs itself', () => expect(read("$c = 'iex $c'; iex $c").budgetExhausted).toBe(true));
});

test('any mix of tokens is read without a crash, and every span lies within it', () => {
  const tokens = `git iex if foreach switch function param do in $x $env:A @x -a: --% 1 2> . & && | ; , = + ? : :: # <# #> ( ) $( @( @{ { } [ ] ' " “ @' @" '@ "@ \` \${`;
  const token = fc.constantFrom(...tokens.split(' '), ' ', '\n', '\r', '\0');
  const property = fc.property(fc.array(token, { maxLength: 24, size: 'max' }), (pieces) => {
    const text = pieces.join('');
    const { commands, unread } = read(text);
    return [...commands, ...unread].every(({ start, end }) => start >= 0 && start <= end && end <= text.length);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
