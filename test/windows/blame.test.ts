import { expect, test } from 'vitest';
import { callRecord } from '../support/transcripts.ts';
import { windowsDrive } from '../support/windows.ts';

test('blame and guard measure single out the command that really made a phantom', () => {
  const drive = windowsDrive();
  const { letter, msysRoot } = drive;
  const converted = `exec git init ${msysRoot}/work/app`;
  const commands = [converted, `export MSYS_NO_PATHCONV=1; ${converted}`];
  for (const command of commands) drive.bash('home', command);
  const records = commands.map((command) => callRecord(command, { cwd: `${letter}:\\home` }));
  drive.write('home/.claude/projects/home/s.jsonl', records.join('\r\n'));

  const { findings } = drive.run(['blame', `${letter}:${msysRoot}/WORK`, '--drives', letter, '--json']).json();
  expect(findings[0].suspects).toMatchObject([
    { evidence: 'unconverted', line: 2, exists: true, landsAt: `${letter}:\\${letter.toLowerCase()}\\work\\app` },
    { evidence: 'converted', line: 1 },
  ]);
  expect(drive.run(['guard', 'measure', '--json']).json().shells).toMatchObject([
    { seen: 2, overall: { refusals: 1 }, baseline: { hits: 2 } },
  ]);
});
