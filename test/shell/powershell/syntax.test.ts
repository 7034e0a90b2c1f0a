import { describe, expect, test } from 'vitest';
import { commandsOf, flagsOf, lastCommand, read } from './reading.ts';

function expectRead(text, commands) {
  expect(commandsOf(text)).toEqual(commands);
  expect(flagsOf(text)).toEqual([]);
}

describe('words', () => {
  test.each([
    ['git checkout -- a.txt', 'git|checkout|--|a.txt'],
    [`git commit -m 'it''s' -m "say ""hi"""`, `git|commit|-m|it's|-m|say "hi"`],
    ['git commit -m ‘a; b’ -m “c | d”', 'git|commit|-m|a; b|-m|c | d'],
    ['git "a`tb`"`$x`u{41}" `$y', 'git|a\tb"$xA|$y'],
    ['g`it re\'s\'et --h"ar"d', 'git|reset|--hard'],
    ['git a#b c>d 1..2 e@f [g]', 'git|a#b|c>d|1..2|e@f|[g]'],
    ['git "a"b', 'git|a|b'],
    ['git\u00a0status', 'git|status'],
    ['git log `\n  -1 `\r\n  --oneline', 'git|log|-1|--oneline'],
    ['git <# not\nthis #> status # nor this', 'git|status'],
    ["git commit -m @'\n$a\n '@ b\n'@ -q", "git|commit|-m|$a\n '@ b|-q"],
    ['git commit -m @"  \r\n"a" $b\r\n"@', 'git|commit|-m|"a" ?'],
    ["git commit -m @'\n'@", 'git|commit|-m|'],
    ['git $a\\b $c.d $e[0] "${f g}/h" $', 'git|?\\b|?|?|?/h|$'],
    ['a -o$x -Dk=v.w ]b', 'a|-o$x|-Dk=v|.w|]|b'],
    ['7z a x.zip', '7z|a|x.zip'],
    ['.\\build.ps1 -Fast', 'build.ps1|-Fast'],
    ["& 'C:\\Program Files\\Git\\cmd\\GIT.EXE' status", 'git|status'],
    ['. git status', 'git|status'],
    ['New-Item -Path:a,b –Force -WhatIf:$false -Confirm:$true', 'new-item|-Path|a|b|-Force|-Confirm'],
    [
      'dotnet build -p:Out=/d/x --mount type=bind,source=/d/y',
      'dotnet|build|-p:Out=/d/x|--mount|type=bind,source=/d/y',
    ],
  ])('%j', (text, command) => expectRead(text, [command]));
});

describe('statements', () => {
  test.each([
    'a; b\nc',
    'a\rb\r\nc',
    'a | b && c',
    'a |\n b ||\n c',
    'a\n  # why\n  | b\n  | c',
    'a & b & c &',
    '$:x = a; $::y = b; $:: = c',
    'if (a) { b }\nelse { c }',
    'if ($x) { a } elseif (b) { } ; c',
    'try { a } catch [IO.IOException], [Exception] { b } finally { c }',
    ':outer while (a) { b; break outer } c',
    'do { a } until (b)\nc',
    'for ($i = (a); $i -lt (b); $i++) { c }',
    'foreach ($x in a | b) { c }',
    "switch -Regex (a) { 'x' { b } default { c } }",
    'function f($x = (a)) { b } c',
    'function f { [CmdletBinding()] param([ValidateScript({ a })][string[]]$x, $y) process { b } }; c',
    '$x = $y = a; [int]$z = b; $x.y[0] += c',
    '$x = @{ k = a; "l" = @(b) }; return c',
    '$x = if ($y) { a } else { b }; throw (c)',
    '"$(a) and $("x" | b)"; @"\n$(c)\n"@',
    'a; @"\n$(if ($x) { @"\n$(b)\n"@ })\n"@; c',
    '-not (a) ? (b) : [string](c)',
    '$x.Where{ a }.Foo((b), 2).\n  Bar[(c)]',
    '[Collections.Generic.List[string]]::new((a)); 1kb + (b); trap { c }',
  ])('%j runs a, b and c', (text) => {
    expect(commandsOf(text)).toEqual(['a', 'b', 'c']);
    expect(flagsOf(text)).toEqual([]);
  });

  test.each([
    "'git reset --hard'",
    '"git reset --hard `$(a)"',
    "@'\ngit reset --hard $(a)\n'@",
    '# git reset --hard',
    '<#\ngit reset --hard\n#>',
    '@{ git = 1 }.git',
    '',
  ])('%j runs nothing', (text) => expectRead(text, []));

  test('a keyword is a command after a pipe', () => expectRead('a | foreach b', ['a', 'foreach-object|b']));
});

describe('redirects', () => {
  const redirectsOf = (text) => lastCommand(text).redirects.map(({ target, isStdout }) => [target.value, isStdout]);

  test.each([
    [
      'a >x 2>> "y z" *>w',
      [
        ['x', true],
        ['y z', false],
        ['w', true],
      ],
    ],
    ['a 2>$null >$NULL 2>&1 *>&1', []],
    ["'text' > /d/x", [['/d/x', true]]],
  ])('%j', (text, redirects) => expect(redirectsOf(text)).toEqual(redirects));
});

test('spans point into the text', () => {
  const text = 'a; "x $(git add \'/d/x\' 2>e) y" # end';
  const { args, redirects, ...command } = read(text).commands[1];
  const pieces = [command, args[1], redirects[0]].map(({ start, end }) => text.slice(start, end));
  expect(pieces).toEqual(["git add '/d/x' 2>e", "'/d/x'", '2>e']);
});
