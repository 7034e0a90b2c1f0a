// The tarball as Windows npm installs it, under a path with a space and an accent.
import { expect, test } from 'vitest';
import { windowsMachine } from './machine.ts';

test('the .ps1 shim scans, cleans and undoes, and passes on exit codes and a command to run', () => {
  const { drive, phantom, powershell } = windowsMachine();
  drive.write(`${phantom}/Née.txt`, 'only');
  const litter = `${drive.letter}:\\${drive.letter.toLowerCase()}`;
  const lines = [
    '(Get-Command drive-litter).Name',
    `drive-litter scan ${litter} --json > scan.json; "scan $LASTEXITCODE"`,
    `drive-litter clean ${litter} --apply --yes > $null; "clean $LASTEXITCODE $(Test-Path ${litter})"`,
    `drive-litter undo --apply --yes > $null; "undo $LASTEXITCODE $(Get-Content ${litter}\\work\\Née.txt)"`,
    // The shim drops each --.
    'drive-litter watch -- node -e "fs.writeFileSync(process.argv[1], String()); process.exit(7)" -- ran *> $null',
    '"watch $LASTEXITCODE $(Test-Path ran)"',
    'drive-litter guard check --shell bash -- git init /d/x --help *> check.txt; "check $LASTEXITCODE"',
    'drive-litter no-such-command *> $null; "unknown $LASTEXITCODE"',
  ];
  expect(powershell(lines.join('\n')).stdout.trim().split(/\r?\n/)).toEqual([
    'drive-litter.ps1',
    'scan 1',
    'clean 0 False',
    'undo 0 only',
    'watch 7 True',
    'check 0',
    'unknown 2',
  ]);
});

test('the .cmd shim scans, and passes on exit codes and a command to run', () => {
  const { drive, run } = windowsMachine();
  expect(run('scan').stdout).toContain(`phantom of ${drive.letter}:\\`);
  expect(run('watch -- node --version').stdout).toMatch(/^v22\./);
  expect(run('no-such-command').status).toBe(2);
});
