import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claudeSettings } from '../../src/agents/claude/settings.ts';
import { NEVER_FAIL, readHookCommand, shellLine, wordsOf } from '../../src/agents/hook-command.ts';
import { ECHO_ARGUMENTS, ODD_FOLDERS } from '../support/hooks.ts';
import { temporaryFolder, writeFile } from '../support/sandbox.ts';

const starting = (program) => ({
  program,
  hook: 'pre-tool-use',
  agent: 'codex',
  options: ['--config', 'D:/my app/x.json'],
});
const at = (script) => starting({ kind: 'path', node: 'node', script });

test('whatever is written is read back', () => {
  const readBack = (command, variable?) => {
    expect(readHookCommand(wordsOf(shellLine(command, variable) + NEVER_FAIL))).toEqual(command);
  };
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.string(), (one, two) =>
      readBack(at(`C:/${one}/${two}/drive-litter.cjs`)),
    ),
    { seed: 12 },
  );
  readBack(starting({ kind: 'dependency' }));
  readBack(starting({ kind: 'dependency' }), 'GEMINI_PROJECT_DIR');
  readBack(starting({ kind: 'relative', script: 'dist/drive-litter.cjs' }), 'CLAUDE_PLUGIN_ROOT');
  readBack(starting({ kind: 'runner', words: ['npx', '-y', 'drive-litter@0.1.0'] }));
});

test.each([
  'npx -y drive-litter-fork hook pre-tool-use',
  'npx -p theirs drive-litter hook pre-tool-use',
  'npx drive-litter@github:someone/else hook pre-tool-use',
  'node --require ./x.js /opt/drive-litter.cjs hook pre-tool-use',
  `node -e "other();require('/opt/drive-litter.cjs')" drive-litter hook pre-tool-use`,
  'drive-litter hook pre-tool-use --agent codex | tee log',
])('this is not ours: %s', (line) => expect(readHookCommand(wordsOf(line))).toBeUndefined());

// The CI step for the agents names a PowerShell here. cmd is in test/windows/hooks.test.ts.
const SHELLS = [
  ...(process.platform === 'win32' ? ['powershell'] : ['sh']),
  ...(process.env.POWERSHELL ? [process.env.POWERSHELL] : []),
];

test.each(SHELLS)('%s starts a script in any folder, with its input, and survives its loss', (shell) => {
  const folder = temporaryFolder();
  const run = (line) => {
    const env = { ...process.env, HOME: folder, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
    return spawnSync(shell, [...(shell === 'sh' ? [] : ['-NoProfile']), '-c', line], {
      env,
      input: 'payload',
      encoding: 'utf8',
    });
  };
  for (const name of ODD_FOLDERS) {
    const script = writeFile(join(folder, name, 'drive-litter.cjs'), ECHO_ARGUMENTS).replaceAll('\\', '/');
    expect(run(shellLine(at(script)) + NEVER_FAIL).stdout.trim()).toBe(
      'payload|hook|pre-tool-use|--agent|codex|--config|D:/my app/x.json',
    );
  }
  expect(run(shellLine(at(join(folder, 'gone', 'drive-litter.cjs'))) + NEVER_FAIL).status).toBe(0);
  expect(run(`no-such-node x${NEVER_FAIL}`).status).toBe(0);
});

test("the plugin has the package's version, and the entries that install would write", () => {
  const read = (path) => JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'));
  const plugin = claudeSettings('CLAUDE_PLUGIN_ROOT');
  const program = { kind: 'relative', script: 'dist/drive-litter.cjs' };
  const text = plugin.edit(plugin.edit('', 'session-start', program), 'pre-tool-use', program);
  expect(read('hooks/hooks.json')).toEqual(JSON.parse(text));
  expect(read('.claude-plugin/plugin.json').version).toBe(read('package.json').version);
});
