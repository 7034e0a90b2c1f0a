import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ignorePolicy } from '../../src/config/ignore.ts';
import { loadConfig } from '../../src/config/load.ts';
import { diskReader } from '../../src/host/file-system.ts';
import { sandbox, writeFile } from '../support/sandbox.ts';

const RULES = { 'nul-redirect': { level: 'deny' }, 'worktree-prune': { level: 'warn' }, 'no-verify': { level: 'off' } };

function repository(content) {
  const box = sandbox();
  box.mkdir('C:/app/src');
  box.git('C:/app', 'init');
  if (content) box.write('C:/app/.drive-litter.json', typeof content === 'string' ? content : JSON.stringify(content));
  const cwd = box.at('C:/app/src');
  const load = (more = {}) => loadConfig({ env: box.env, cwd, platform: process.platform, ...more }, diskReader, RULES);
  return { box, cwd, load };
}

test("a project's file raises levels and sets the subject pattern, and lowers nothing", async () => {
  const rules = { 'nul-redirect': 'off', 'worktree-prune': 'deny', 'no-verify': 'warn' };
  const { box, load } = repository({ rules, allow: ['ps-unparsable-launcher'], commitSubjectPattern: '^fix' });
  box.config({ rules: { 'no-verify': 'deny' } });

  const config = await load();
  expect(config.rules).toEqual({ 'worktree-prune': 'deny', 'no-verify': 'deny' });
  expect(config).toMatchObject({ allow: [], commitSubjectPattern: /^fix/ });
  expect(config.leftOut.map((line) => /may not (.*), so/.exec(line)[1])).toEqual([
    'lower nul-redirect from deny to off',
    'lower no-verify from deny to warn',
    'allow ps-unparsable-launcher',
  ]);
});

test("a project's file ignores only what lies inside the repository", async () => {
  const inside = ['fixtures/*', 'a\\b', 'c:/APP/c', '/c/app/d'];
  const outside = ['..', '.', '../app2', 'x/../../tmp', 'C:/tmp', 'C:/*/e', 'C:/app/../d', 'D:/'];
  const { box, load } = repository({ ignore: [...inside, ...outside] });

  const config = await load();
  const { covers } = ignorePolicy({ config, env: box.env });
  expect(['fixtures\\nul', 'a\\b', 'c', 'd', 'e'].map((name) => covers(`C:\\app\\${name}`))).toEqual([
    true,
    true,
    true,
    true,
    false,
  ]);
  expect(config.leftOut).toHaveLength(outside.length);
});

test("a faulty project file costs none of the user's settings, and stops a command by name", async () => {
  const { box, cwd, load } = repository('{"rules": {"nope": "deny"}}');
  box.config({ rules: { 'no-verify': 'deny' } });

  expect(await load()).toMatchObject({ rules: { 'no-verify': 'deny' }, projectFault: expect.any(Error) });
  const { status, stderr } = box.run(['scan'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/\.drive-litter\.json: rules\.nope: unknown rule/)]);
});

test.skipIf(process.platform === 'win32')("a project's file is not read through a link", async () => {
  const { box, load } = repository();
  symlinkSync(box.write('C:/elsewhere.json', '{}'), box.at('C:/app/.drive-litter.json'));
  expect((await load()).projectFault.message).toMatch(/it is a link/);
});

test('the file that --config names is trusted, and must exist', async () => {
  const { box, load } = repository();
  box.config({ ignore: ['D:/d'] });
  const configFile = writeFile(join(box.home, 'ci.json'), '{"rules": {"nul-redirect": "off"}, "ignore": ["C:/tmp"]}');

  expect(await load({ configFile })).toMatchObject({ rules: { 'nul-redirect': 'off' }, ignore: ['D:/d', 'C:/tmp'] });
  await expect(load({ configFile: 'missing.json' })).rejects.toThrow(/missing\.json does not exist/);
  box.write('C:/tmp/a');
  expect([box.run(['scan']).status, box.run(['scan', '--config', 'ci.json']).status]).toEqual([1, 0]);
});

test('--project reads the file of that repository, from any folder', () => {
  const { box } = repository({ ignore: ['fixtures'] });
  box.write('C:/app/fixtures/data;C/a');
  expect(box.run(['scan', '--project', 'C:/app', '--json']).json().status).toBe('clean');
});

test.each([
  [undefined, false, false, []],
  [true, false, false, []],
  [false, true, false, ['switch autoFix on']],
])("autoFix %s with a project's %s is %s, and its disposable is left out", async (own, project, autoFix, attempts) => {
  const { box, load } = repository({ disposable: ['*'], autoFix: project });
  box.config({ disposable: ['dist/'], autoFix: own });

  const config = await load();
  expect(config).toMatchObject({ disposable: ['dist/'], autoFix });
  expect(config.leftOut.map((line) => /may not (.*), so/.exec(line)[1])).toEqual([
    'make names disposable',
    ...attempts,
  ]);
});
