// No word of a recorded command is stored or printed unless it identifies the call.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { postToolUse } from '../../src/hooks/post-tool-use.ts';
import { diskReader } from '../../src/host/file-system.ts';
import { quote } from '../../src/report/record-text.ts';
import { readLog, upgradeLog } from '../../src/trace/observe/log.ts';
import { stateFolder } from '../../src/trace/observe/looks.ts';
import { everyDriveAnswers } from '../support/core.ts';
import { sandbox, writeFile } from '../support/sandbox.ts';
import { callRecord } from '../support/transcripts.ts';

const SECRET = 'made-up-secret';
const LEAKY = `MSYS_NO_PATHCONV=1 git clone https://me:${SECRET}@example.com/a /d/out`;

describe('an outline', () => {
  const outline = (shell, text: string) => quote(shell, { text: text.replaceAll('§', SECRET), offset: 0 }, false).text;

  test.each([
    ['export MSYS_NO_PATHCONV=1; git worktree add /d/wt', 'export MSYS_NO_PATHCONV=1; git worktree add /d/wt'],
    ['cd app && TOKEN=§ ./deploy.sh § | tee D:\\logs\\a 2>nul', 'cd … && ./deploy.sh … | tee D:\\logs\\a 2>nul'],
    ['MSYS_NO_PATHCONV=1 git clone -b x https://§@host/a /d/x', 'MSYS_NO_PATHCONV=1 git clone … /d/x'],
    ['mysql -p§ -u me:§ a/§ /§/b', 'mysql …'],
    ['npx --otp § publish', 'npx …'],
    ['T=§; $T; "$T"/run; echo $T', '…; run; echo …'],
    [`python -c "k='§'; open('/d/x', 'w')"`, 'python -c … /d/x'],
    ['cat > /tmp/a <<EOF\n§\nEOF\nls # §', 'cat >/tmp/a; ls'],
    ['tool "--db=D:/a.db;Password=§" "/d/run §" "/d/a/$(login §)"', 'tool … D:/a.db… … /d/run… … /d/a/…'],
    ["bash -c 'login §; mkdir /d/x'", 'bash -c … /d/x'],
    ['for k in § b; do login $k; done', 'login …'],
    ['echo "§', 'echo …'],
    ['', '…'],
  ])('of Bash: %s', (command, expected) => {
    expect(outline('bash', command)).toBe(expected);
  });

  test.each([
    ["$env:KEY = '§'; mkdir /d/x", 'mkdir /d/x'],
    ["'§' | docker login --password-stdin", 'docker …'],
    ["& 'C:\\Program Files\\a.exe' -Key:§ > $null", 'a …'],
    ["@'\n§\n'@ | Set-Content D:\\a", 'Set-Content D:\\a'],
  ])('of PowerShell: %s', (command, expected) => {
    expect(outline('powershell', command)).toBe(expected);
  });

  test('of a long script is centred on the command that matters', () => {
    const text = `${'echo some words\n'.repeat(50)}mkdir /d/x`;
    const quotation = quote('bash', { text, offset: text.length - 4 }, false);
    expect(quotation.text.slice(quotation.offset)).toBe('mkdir /d/x');
  });
});

describe("the hook's log", () => {
  function machine() {
    const box = sandbox();
    const environment = { env: box.env, cwd: box.home, platform: process.platform };
    const state = stateFolder(environment);
    const call = { agent: 'claude', tool: 'Bash', shell: 'bash', cwd: box.home, durationMs: 1000 } as const;
    return {
      ...box,
      environment,
      state,
      hook: (command) =>
        postToolUse({ ...call, command }, environment, { files: diskReader, probe: everyDriveAnswers }),
      stored: () =>
        readdirSync(state, { recursive: true, withFileTypes: true })
          .flatMap((entry) => (entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), 'utf8') : []))
          .join('\n'),
    };
  }
  const RELEASED_LOG = readFileSync(new URL('../fixtures/released-hook-log.jsonl', import.meta.url), 'utf8');

  test('keeps the programs and the paths of the litter', async () => {
    const box = machine();
    box.write('D:/d/out/a');
    await box.hook(LEAKY);
    expect(box.stored()).not.toContain(SECRET);
    expect(readLog(box.environment).observations).toMatchObject([
      { outline: 'MSYS_NO_PATHCONV=1 git clone …', changes: [{ path: 'D:\\d' }] },
    ]);
  });

  test('of the last release loses its commands at the next shell call, and keeps every record', async () => {
    const box = machine();
    const [, first, second] = RELEASED_LOG.split('\n');
    writeFile(join(box.state, 'observed.old.jsonl'), `\n${first}\n{"command":"${SECRET}`);
    writeFile(join(box.state, 'observed.jsonl'), `\n${second}`);
    await box.hook('ls');
    expect(box.stored()).not.toContain(SECRET);
    const { observations, damaged } = readLog(box.environment);
    const records = [first, second].map((line) => JSON.parse(line));
    for (const record of records) delete record.command;
    expect(observations).toMatchObject(records);
    expect(observations.map(({ outline }) => outline)).toEqual(['cd … && ./deploy.sh …', 'node …']);
    expect(damaged).toHaveLength(1);
  });

  test('that is upgraded twice, as after a crash, has each record once', () => {
    const box = machine();
    for (const _ of [1, 2]) {
      writeFile(join(box.state, 'observed.jsonl'), RELEASED_LOG);
      expect(upgradeLog(box.environment)).toEqual([]);
    }
    expect(readLog(box.environment).observations).toHaveLength(2);
  });

  test('of the last release still tells blame, which upgrades it too', () => {
    const box = machine();
    writeFile(join(box.state, 'observed.jsonl'), RELEASED_LOG);
    const { stdout, json } = box.run(['blame', 'D:/d', '--full-commands', '--json']);
    expect(json().findings[0].suspects).toMatchObject([{ command: 'cd … && ./deploy.sh …' }, { command: 'node …' }]);
    expect(stdout + box.stored()).not.toContain(SECRET);
  });
});

describe('a report', () => {
  const REFUSES = `"${process.execPath}" -e process.exitCode=2`;
  const diff = ['guard', 'diff', '--corpus', 'corpus.jsonl', '--base', REFUSES, '--branch', 'exit 0'];

  test.each([[['blame']], [['guard', 'measure']], [diff]])('of %j holds no secret unless it is asked to', (args) => {
    const box = sandbox();
    box.write('D:/d/out/a');
    writeFile(join(box.home, '.claude/projects/app/s.jsonl'), callRecord(LEAKY));
    writeFile(join(box.home, 'corpus.jsonl'), JSON.stringify(LEAKY));
    for (const { stdout } of [box.run(args), box.run([...args, '--json'])]) {
      expect(stdout).toMatch(/git clone (…|\\u2026) \/d\/out/);
      expect(stdout).not.toContain(SECRET);
    }
    expect(box.run([...args, '--full-commands']).stdout).toContain(LEAKY);
  });

  test('of blame cuts what follows a path in the same word', () => {
    const box = sandbox();
    box.write('D:/d/out/a');
    writeFile(
      join(box.home, '.claude/projects/app/s.jsonl'),
      callRecord(`mkdir '/d/out/a.db;Password=${SECRET}'`, { tool: 'PowerShell' }),
    );
    const { stdout, json } = box.run(['blame', '--json']);
    expect(json().findings[0].suspects).toMatchObject([{ landsAt: 'D:\\d\\out\\a.db…' }]);
    expect(stdout + box.run(['blame']).stdout).not.toContain(SECRET);
  });

  test('of watch, which CI publishes, holds none', () => {
    const { json } = sandbox().run(['watch', '--json', '--', process.execPath, '-e', `'${SECRET}'`, 'D:/out']);
    expect(json().command).toEqual([process.execPath, '-e', '…', 'D:/out']);
  });
});
