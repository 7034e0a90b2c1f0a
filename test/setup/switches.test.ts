import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadAgent } from '../../src/agents/index.ts';
import { readAgentSetups } from '../../src/setup/doctor/agent-setup.ts';
import { checkSwitches } from '../../src/setup/doctor/switches.ts';
import { sandbox, writeFile } from '../support/sandbox.ts';

const MANAGED = 'Program Files/ClaudeCode/managed-settings';
const GEMINI_ENTRY = 'node /x/drive-litter.cjs hook pre-tool-use --agent gemini; exit 0';
const [OFF, ON] = [{ disableAllHooks: true }, { disableAllHooks: false }];

/** With the guard in the user's settings. Each file is named from the home folder, and the project is `app`. */
async function findings(name, files, variables = {}) {
  const { home, env } = sandbox();
  const environment = { env: { ...env, ...variables }, cwd: join(home, 'app'), platform: process.platform };
  const settings = await (await loadAgent(name)).loadSettings();
  const path = settings.pathOf('user', environment);
  const program = { kind: 'path', node: 'node', script: '/x/drive-litter.cjs' } as const;
  writeFile(path, settings.edit('', 'pre-tool-use', program));
  for (const [file, content] of Object.entries(files)) {
    const old = join(home, file) === path ? JSON.parse(readFileSync(path, 'utf8')) : {};
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    writeFile(join(home, file), isText ? content : JSON.stringify(Object.assign(old, content)));
  }
  const setups = (await readAgentSetups(environment)).filter(({ agent }) => agent.name === name);
  return setups.flatMap((setup) => checkSwitches(setup, environment));
}

test.each([
  ['claude', 'app/.claude/settings.local.json', OFF],
  ['claude', `${MANAGED}.json`, OFF],
  ['claude', `${MANAGED}.json`, { allowManagedHooksOnly: true }],
  ['claude', `${MANAGED}.d/10-hooks.json`, { allowManagedHooksOnly: true }],
  ['claude', `${MANAGED}.json`, { strictPluginOnlyCustomization: ['skills', 'hooks'] }],
  ['claude', '.claude/settings.json', { env: { CLAUDE_CODE_SIMPLE: 1 } }],
  ['codex', '.codex/config.toml', '\ufeff[features]\r\nhooks = false\r\n'],
  ['codex', 'app/.codex/config.toml', Buffer.from('\ufefffeatures = { codex_hooks = false }', 'utf16le')],
  ['codex', 'ProgramData/OpenAI/Codex/requirements.toml', 'allow_managed_hooks_only = true'],
  ['gemini', '.gemini/settings.json', { hooksConfig: { enabled: false } }],
  ['gemini', 'app/.gemini/settings.json', { hooksConfig: { disabled: [GEMINI_ENTRY] } }],
  ['gemini', 'ProgramData/gemini-cli/settings.json', '// Ours\n{ "hooksConfig": { "enabled": false } }'],
  ['copilot', '.copilot/settings.json', OFF],
  ['copilot', '.copilot/hooks/drive-litter.json', OFF],
  ['copilot', 'app/.github/copilot/settings.local.json', OFF],
  ['copilot', 'app/.claude/settings.json', OFF],
])('%s is switched off in %s, case %#', async (name, file, content) => {
  const found = await findings(name, { [file]: content });
  expect(found).toMatchObject([{ status: 'problem', message: expect.stringContaining(join(file)) }]);
});

test.each([
  ['claude', { '.claude/settings.json': OFF, 'app/.claude/settings.json': ON }],
  ['claude', { '.claude/settings.json': { allowManagedHooksOnly: true } }],
  ['claude', { [`${MANAGED}.json`]: OFF, [`${MANAGED}.d/1.json`]: OFF, [`${MANAGED}.d/2.json`]: ON }],
  ['claude', { [`${MANAGED}.json`]: { strictPluginOnlyCustomization: ['skills'] } }],
  ['codex', { '.codex/config.toml': '# hooks = false\n[profiles.other.features]\nhooks = false' }],
  ['gemini', { '.gemini/settings.json': { hooksConfig: { disabled: ['their-hook'] } } }],
  ['copilot', { '.copilot/settings.json': OFF, 'app/.github/copilot/settings.json': ON }],
])('%s stays on with %j', async (name, files) => {
  expect(await findings(name, files)).toEqual([]);
});

test('a variable counts only when it is on', async () => {
  expect(await findings('opencode', {}, { OPENCODE_PURE: 'true' })).toMatchObject([{ status: 'problem' }]);
  expect(await findings('opencode', {}, { OPENCODE_PURE: '0' })).toEqual([]);
});

test('a file that cannot be read is named once, and is not quoted', async () => {
  const found = await findings('codex', { '.codex/config.toml': 'token = "secret' });
  expect(found).toMatchObject([{ status: 'warning', message: expect.stringMatching(/^Cannot tell(?!.*secret)/s) }]);
});
