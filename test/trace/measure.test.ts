import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox, writeFile } from '../support/sandbox.ts';
import { callRecord } from '../support/transcripts.ts';

function withTranscripts() {
  const box = sandbox();
  const incident = callRecord('export MSYS_NO_PATHCONV=1; git init /d/a; git init /d/b', { id: 'repeated' });
  const lines = [
    incident,
    callRecord('git -C /d/repos/app status'),
    callRecord('git reset --hard'),
    callRecord('npm test -- src/a/b.ts'),
    callRecord('Get-Content /d/a', { tool: 'PowerShell' }),
    callRecord('& $program', { tool: 'PowerShell' }),
    callRecord('/d/a/b.ts', { tool: 'Write' }),
    '{"type":"assist',
  ];
  writeFile(join(box.home, '.claude/projects/app/a.jsonl'), lines.join('\n'));
  writeFile(join(box.home, '.claude/projects/app/a/subagents/b.jsonl'), incident);
  return box;
}

const fired = ({ rules }) =>
  Object.fromEntries(
    rules.filter(({ hits }) => hits > 0).map(({ rule, level, hits, refusals }) => [rule, [level, hits, refusals]]),
  );

test("each rule is counted for each shell in the user's own transcripts, beside the baseline", () => {
  const { shells, coverage } = withTranscripts().run(['guard', 'measure', '--json']).json();
  const [bash, powershell, files] = shells;
  expect(bash).toMatchObject({
    shell: 'bash',
    seen: 4,
    overall: { hits: 1, rate: 0.25 },
    baseline: { hits: 2, rate: 0.5 },
  });
  expect(fired(bash)).toEqual({
    'exported-suppressor': ['deny', 1, 1],
    'unconverted-path': ['deny', 1, 1],
    'dangerous-git': ['off', 1, 1],
  });
  expect(powershell).toMatchObject({ seen: 2, flagged: 1, overall: { hits: 1, refusals: 0 } });
  expect(fired(files)).toEqual({ 'unconverted-path': ['deny', 1, 1] });
  expect(coverage).toMatchObject({ calls: 7, repeatedCalls: 1, skippedLines: { malformed: 1 } });
});

test('the text has a table for each shell, samples, and what could not be read', () => {
  const { status, stdout } = withTranscripts().run(['guard', 'measure']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Bash: 4 commands\n.*\n {2}exported-suppressor +deny +1 +0 +1 +25\.00%\n/);
  expect(stdout).toMatch(/Samples of dangerous-git \(Bash\)\n {2}git reset …\n.*a\.jsonl:3\n/);
  expect(stdout).toContain(
    'Read 7 calls from 2 transcripts, leaving out 1 repeat.\nSkipped 1 line cut short or damaged.',
  );
});

test("the config counts, and the measuring shell's own variables do not", () => {
  const box = withTranscripts();
  box.config({ rules: { 'dangerous-git': 'warn' } });
  const [bash] = box.run(['guard', 'measure', '--json'], { env: { MSYS_NO_PATHCONV: '1' } }).json().shells;
  expect(bash.overall).toMatchObject({ hits: 2, refusals: 1 });
  expect(fired(bash)['dangerous-git']).toEqual(['warn', 1, 0]);
});

test('it judges as guard check does, with the home folder', () => {
  const box = sandbox();
  const options = { env: { HOME: '/c/Users/me', USERPROFILE: 'C:\\Users\\me' }, cwd: box.at('D:/') };
  const command = 'cd ~ && MSYS_NO_PATHCONV=1 git init /d/a';
  const file = writeFile(join(box.home, 's.jsonl'), callRecord(command, { cwd: 'D:\\' }));
  const [{ rules }] = box.run(['guard', 'measure', file, '--full-commands', '--json'], options).json().shells;
  const messages = rules.flatMap(({ samples }) => samples.map(({ message }) => message));
  const { findings } = box.run(['guard', 'check', '--json', '--', command], options).json();
  expect(messages).toEqual(findings.map(({ message }) => message));
  expect(messages[0]).toContain('C:\\d\\a');
});

test('history and a corpus are measured, and --shell covers what names no shell', () => {
  const box = sandbox();
  writeFile(join(box.home, '.bash_history'), 'ls 2>nul\nls 2>nul\n');
  box.write('D:/corpus.jsonl', '# note\n"mkdir /d/x"\n');
  const { shells } = box
    .run(['guard', 'measure', '.bash_history', 'd:\\Corpus.jsonl', '--shell', 'powershell', '--json'])
    .json();
  expect(shells.map(fired)).toEqual([{ 'nul-redirect': ['deny', 2, 0] }, { 'unconverted-path': ['deny', 1, 1] }]);
});

test('samples differ from each other, and do not depend on the order of the input', () => {
  const box = sandbox();
  const commands = Array.from({ length: 60 }, (_, index) => `ls ${index % 30} 2>nul`);
  const [forwards, backwards] = [commands, commands.toReversed()].map((lines) => {
    writeFile(join(box.home, 'list'), lines.join('\n'));
    const [{ rules }] = box
      .run(['guard', 'measure', 'list', '--samples', '4', '--full-commands', '--json'])
      .json().shells;
    return rules.flatMap(({ samples }) => samples.map(({ command }) => command));
  });
  expect(new Set(forwards).size).toBe(4);
  expect(backwards).toEqual(forwards);
});

test.each([
  [[], 'No transcripts were found in'],
  [['absent'], 'absent does not exist'],
  [['--samples', 'many'], '--samples takes a number'],
])('guard measure %j is exit 2', (args, message) => {
  expect(sandbox().run(['guard', 'measure', ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a call that the hook would correct is counted as that, and not as a refusal', () => {
  const box = sandbox();
  const commands = [
    'ls 2>nul',
    'export MSYS_NO_PATHCONV=1; ls 2>nul',
    'ls 2>nul # drive-litter-ignore nul-redirect',
    'ls',
  ];
  writeFile(join(box.home, 'list'), commands.join('\n'));
  const counts = () => {
    const [{ rules, overall }] = box.run(['guard', 'measure', 'list', '--json']).json().shells;
    return [rules.find(({ rule }) => rule === 'nul-redirect'), overall];
  };
  expect(counts()).toMatchObject(Array(2).fill({ hits: 3, corrections: 1, refusals: 1 }));
  box.config({ autoFix: false });
  expect(counts()).toMatchObject(Array(2).fill({ hits: 3, corrections: 0, refusals: 2 }));
});

test('a call that the hook did correct is measured as it was typed', () => {
  const box = sandbox();
  const call = { type: 'tool_use', id: 'c', name: 'Bash', input: { command: 'ls 2>nul' } };
  const stdout = JSON.stringify({ hookSpecificOutput: { updatedInput: { command: 'ls 2>/dev/null' } } });
  const records = [
    { type: 'assistant', message: { content: [call] } },
    { type: 'attachment', attachment: { toolUseID: 'c', stdout } },
  ];
  const file = writeFile(join(box.home, 's.jsonl'), records.map((record) => JSON.stringify(record)).join('\n'));
  expect(box.run(['guard', 'measure', file]).stdout).toMatch(/nul-redirect +deny +1 +1 +0/);
});
