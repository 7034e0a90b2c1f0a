// Doctor's word on each switch is compared with what the client does. An organisation's files lie outside a test's reach.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../support/sandbox.ts';
import { machine } from './machine.ts';

const OFF = { disableAllHooks: true };
const ON = { disableAllHooks: false };

/** `~/` is the home, and any other path is in the project. */
test.each([
  ['claude', {}, { CLAUDE_CODE_SIMPLE: '1' }],
  ['claude', {}, { CLAUDE_CODE_SAFE_MODE: '1' }],
  ['codex', { '.codex/config.toml': 'features.hooks = false' }, {}],
  // Its help says that the key works in the home folder too, but this version ignores it there when run with -p.
  ['copilot', {}, {}],
  ['copilot', { '.github/hooks/drive-litter.json': OFF }, {}],
  ['copilot', { '.claude/settings.json': OFF }, {}],
  ['copilot', { '~/.copilot/settings.json': OFF, '.github/copilot/settings.json': ON }, {}],
  ['copilot', { '.claude/settings.local.json': OFF, '.github/copilot/settings.json': ON }, {}],
  ['opencode', {}, { OPENCODE_PURE: '1' }],
])('%s with %j and %j', async (name, files, env) => {
  const box = machine(name);
  box.run('install', name, '--scope', 'project', '--apply', '--yes');
  for (const [file, content] of Object.entries(files)) {
    const path = file.startsWith('~/') ? join(box.home, file.slice(2)) : join(box.project, file);
    const old = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
    writeFile(path, typeof content === 'string' ? content : JSON.stringify({ ...old, ...content }));
  }
  Object.assign(box.variables, env);
  const { checks } = box.run('doctor', '--json').json();
  const isOff = checks.some(({ agent, message }) => agent === name && message.endsWith('not to run the hooks'));
  const { heard } = await box.session([]);
  expect(heard.includes('drive-litter clean D:/d')).toBe(!isOff);
});
