import { describe, expect, test } from 'vitest';
import { commandsOf, lastCommand } from './reading.ts';

describe('variables', () => {
  test.each([
    ['$Dir = \'/d/x\'; a $dir "${DIR}/y" $script:dir\\z', 'a|/d/x|/d/x/y|/d/x\\z'],
    ["[string]$d = '/d'; $d += '/x'; a ($d + '/y')", 'a|/d/x/y'],
    ["a ('{0}/{1}' -f '/d', $name)", 'a|/d/?'],
    ["$d = Join-Path -ChildPath x '/d/'; a $d ([IO.Path]::Combine($d, 'y'))", 'a|/d/x|/d/x/y'],
    ["$v = @('reset'); $v += '--hard'; git @v $null", 'git|reset|--hard'],
    ["$p = @{ Path = '/d/x'; Force = $true }; New-Item @p", 'new-item|-path|/d/x|-force'],
    ["$p = @{ Out = '/d/x' }; a $p.out $p['OUT'] $p.other", 'a|/d/x|/d/x|?'],
    ["$env:OUT = '/d/x'; a $Env:out", 'a|/d/x'],
    ["$p = @{ Path = '/d/x' }; $p['Path'] = 'y'; $p.Value = 1; New-Item @p", 'new-item|-path|y|-value|1'],
    ["$d = '/d/x', 'y'; $d[0] = 'z'; a $d", 'a|?'],
    ["$c, [string]$d = 'x', 'y'; a $c $d", 'a|x|y'],
    ["$d = '/d/x'; $c, $d = b; a $d", 'a|?'],
    ["$d = if ($c) { '/d/x' } else { b }; a $d", 'a|/d/x'],
    ['a $env:SystemDrive\\tmp', 'a|C:\\tmp'],
    ['Set-Variable d /d/x; a $d', 'a|/d/x'],
    ["$d = '/d/x'; $d = Get-Location; a $d", 'a|?'],
    ["$d = '/d/x'; a $d.Length", 'a|?'],
    ["$d = 'outer'; function f { $d = 'inner' }; f; a $d", 'a|outer'],
    ['function f([string]$Where, $What) { a $where $what }; f -What y /d/x', 'a|/d/x|y'],
    ['function f { git @args }; f reset --hard', 'git|reset|--hard'],
  ])('%j', (text, command) => expect(commandsOf(text).at(-1)).toBe(command));

  test('a loop runs once for each item that is written out', () => {
    expect(commandsOf("foreach ($d in 'x', 'y') { a $d }")).toEqual(['a|x', 'a|y']);
    expect(commandsOf("'x', 'y' | % { a $_ }").filter((line) => line.startsWith('a'))).toEqual(['a|x', 'a|y']);
  });

  test('a function that calls itself is read once a call', () => {
    expect(commandsOf('function f { a; f }; f')).toEqual(['a', 'f', 'f', 'a', 'f']);
  });

  test('a word remembers the assignment that it came from', () => {
    expect(lastCommand("$d = '/d/x'; a $d").args[0]).toMatchObject({ text: '$d', origins: [{ text: "$d = '/d/x'" }] });
  });

  test.each([
    ['"a $b"', true],
    ['"use `code` here"', true],
    ['(Get-Content m)', true],
    ['"plain"', false],
    ['"costs `$5, in ``code``"', false],
    ["'a $b `c`'", false],
    ["@'\n$b `c`\n'@", false],
  ])('%j expands: %s', (word, expands) => expect(lastCommand(`a ${word}`).args[0].expands ?? false).toBe(expands));
});

describe('the environment', () => {
  const suppressorAfter = (text, env) => lastCommand(`${text}; a`, { env }).env.get('MSYS_NO_PATHCONV');

  test.each([
    '$env:MSYS_NO_PATHCONV = 1',
    '${Env:msys_no_pathconv}="1"',
    'Set-Item Env:\\MSYS_NO_PATHCONV 1',
    'New-Item -Path env: -Name MSYS_NO_PATHCONV -Value 1',
    "[System.Environment]::SetEnvironmentVariable('MSYS_NO_PATHCONV', '1')",
  ])('%j sets it', (text) => {
    expect(suppressorAfter(text)).toMatchObject({ value: '1', scope: 'shell', setBy: { text } });
  });

  test.each([
    '$env:MSYS_NO_PATHCONV = $null',
    'Clear-Item env:MSYS_NO_PATHCONV',
    'rm env:MSYS_NO_PATHCONV -ErrorAction Ignore',
    'try { $env:MSYS_NO_PATHCONV = 1 } finally { Remove-Item Env:MSYS_NO_PATHCONV }',
  ])('%j clears it', (text) => expect(suppressorAfter(text, { MSYS_NO_PATHCONV: '1' })).toBeUndefined());

  test('putting back a saved value clears it', () => {
    const name = '$env:MSYS_NO_PATHCONV';
    expect(suppressorAfter(`$saved = ${name}; ${name} = 1; ${name} = $saved`)).toBeUndefined();
  });

  test('it counts as set if any branch sets it', () => {
    expect(suppressorAfter('if ($x) { $env:MSYS_NO_PATHCONV = 1 } else { ri env:MSYS_NO_PATHCONV }')).toBeDefined();
  });

  test('a dot-sourced file can set it', () => {
    const readScript = (path) => (path === '.\\env.ps1' ? '$env:MSYS_NO_PATHCONV = 1' : undefined);
    expect(lastCommand('. .\\env.ps1; a', { readScript }).env.has('MSYS_NO_PATHCONV')).toBe(true);
  });

  test.each([
    ['cd D:\\work; sl sub', 'D:\\work\\sub'],
    ['Set-Location -LiteralPath /d/x', 'C:\\d\\x'],
    ['pushd D:/work; popd', 'C:\\repo'],
    ['cd $elsewhere', undefined],
    ['D:', undefined],
  ])('after %j the folder is %s', (text, cwd) => expect(lastCommand(`${text}; a`, { cwd: 'C:\\repo' }).cwd).toBe(cwd));
});

describe('commands that run others', () => {
  test.each([
    'Invoke-Expression "git reset --hard"',
    "'git reset --hard' | iex",
    '$c = \'git reset\'; iex -Command "$c --hard"',
    "[scriptblock]::Create('git reset --hard')",
    "Start-Process git 'reset --hard' -Wait",
    "saps -NoNewWindow -Args 'reset', '\"--hard\"' -FilePath git.exe",
    "[Diagnostics.Process]::Start('git', 'reset --hard')",
    "$g = 'git'; & $g reset --hard",
    'Set-Alias g git; g reset --hard',
    '& "$env:ProgramFiles\\Git\\cmd\\git.exe" reset --hard',
    'cmd /c git reset --hard',
    'pwsh -NoProfile -Command "git reset --hard"',
    'pwsh -Command { git reset --hard }',
    `powershell -enc ${Buffer.from('git reset --hard', 'utf16le').toString('base64')}`,
    'git --% reset "--hard"',
    'a --% #b && git reset --hard',
  ])('%j', (text) => expect(commandsOf(text)).toContain('git|reset|--hard'));

  test.each([
    ['md /d/x', 'new-item|/d/x'],
    ['RM -r x', 'remove-item|-r|x'],
    ['rm.exe -r x', 'rm|-r|x'],
    ['Microsoft.PowerShell.Management\\Remove-Item x', 'remove-item|x'],
    ["[IO.File]::WriteAllText('/d/x', 'y')", 'set-content|/d/x|y'],
    ["[System.IO.Directory]::Delete('D:\\d', $true)", 'remove-item|D:\\d|-Recurse'],
  ])('%j is %s', (text, command) => expect(commandsOf(text)).toEqual([command]));

  test.each([
    ["'a', 'b' | Set-Content x", 'a\nb'],
    ['echo a | Set-Content x', 'a'],
    ['git log | Set-Content x', undefined],
  ])('%j is fed %j', (text, stdin) => expect(lastCommand(text).stdin?.value).toBe(stdin));
});
