import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { expect, test } from 'vitest';
import { cachePath, MAIN_BUNDLES, readCache } from '../../src/bundles/code-cache.ts';
import { isWholePackage } from '../../src/bundles/installation.ts';
import { INCIDENT, toolPayload } from '../support/hooks.ts';
import { BUILT_COMMAND, sandbox, writeFile } from '../support/sandbox.ts';

const DIST = dirname(BUILT_COMMAND);
const HOOK = ['hook', 'pre-tool-use'];
const bash = (command) => toolPayload('Bash', { command }, 'D:\\app');

/** A copy of the built package that a test may damage. */
function packageCopy() {
  const { folder, env, home } = sandbox();
  const dist = join(folder, 'dist');
  cpSync(DIST, dist, { recursive: true });
  const run = (args, input) =>
    spawnSync(process.execPath, [join(dist, 'drive-litter.cjs'), ...args], { env, cwd: home, input, encoding: 'utf8' });
  return { dist, run };
}

test.each([...MAIN_BUNDLES, 'read-bash', 'read-powershell'])(
  'V8 accepts the code cache that the build made for %s',
  (name) => {
    const filename = join(DIST, `${name}.cjs`);
    const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: readCache(DIST, name) });
    expect(script.cachedDataRejected).toBe(false);
  },
);

test('a hook loads the packages that lie apart, for a config in UTF-16 with a comment', () => {
  const box = sandbox();
  const { home, env } = box;
  const config = writeFile(join(home, 'config.json'), Buffer.from('\ufeff// Mine\n{ "autoFix": false }', 'utf16le'));
  const answer = box.run(HOOK, { input: bash('where pnpm 2>nul'), env: { ...env, DRIVE_LITTER_CONFIG: config } });
  expect([answer.status, answer.json().systemMessage]).toEqual([2, undefined]);
});

// Each names itself in its messages, so minifying does not hide it.
test.each(['simple-git', 'fs-extra'])('%s is bundled, but in nothing that a hook loads', (dependency) => {
  const bundles = readdirSync(DIST).filter((name) => name.endsWith('.cjs'));
  const holders = bundles.filter((name) => readFileSync(join(DIST, name), 'utf8').includes(dependency));
  expect(holders).toEqual(['cli.cjs']);
});

test("a call loads only its own hook and its own shell's reader", () => {
  const { dist, run } = packageCopy();
  for (const name of ['session-start', 'post-tool-use', 'read-powershell']) rmSync(join(dist, `${name}.cjs`));
  expect(run(HOOK, bash(INCIDENT)).status).toBe(2);
  rmSync(join(dist, 'read-bash.cjs'));
  expect(run(HOOK, toolPayload('Write', { file_path: '/d/x' }, 'D:\\app')).status).toBe(2);
});

test('the hooks work without a usable cache, and install makes one for this Node', () => {
  const { dist, run } = packageCopy();
  writeFile(cachePath(dist, 'pre-tool-use'), 'not a cache');
  expect(run(HOOK, bash(INCIDENT)).status).toBe(2);
  rmSync(cachePath(dist, 'pre-tool-use'));
  expect([
    run(HOOK, bash(INCIDENT)).status,
    run(['install']).status,
    existsSync(cachePath(dist, 'pre-tool-use')),
  ]).toEqual([2, 0, false]);
  run(['install', '--apply', '--yes']);
  expect([run(HOOK, bash(INCIDENT)).status, existsSync(cachePath(dist, 'pre-tool-use'))]).toEqual([2, true]);
});

test('a package is whole only with every bundle that the build makes', () => {
  const { dist } = packageCopy();
  for (const name of readdirSync(dist).filter((each) => each.endsWith('.cjs'))) {
    renameSync(join(dist, name), join(dist, 'aside'));
    expect(isWholePackage(dist), name).toBe(false);
    renameSync(join(dist, 'aside'), join(dist, name));
  }
  expect(isWholePackage(dist)).toBe(true);
});

test('the CLI works without a usable cache', () => {
  const { dist, run } = packageCopy();
  writeFile(cachePath(dist, 'cli'), 'not a cache');
  expect(run(['scan'])).toMatchObject({ status: 0, stdout: expect.stringContaining('No litter found') });
});

test('a hook never loads the CLI, and lets the call through if its own bundle is gone', () => {
  const { dist, run } = packageCopy();
  rmSync(join(dist, 'cli.cjs'));
  expect(run(HOOK, bash(INCIDENT)).status).toBe(2);
  rmSync(join(dist, 'pre-tool-use.cjs'));
  expect(run(HOOK, bash(INCIDENT))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('did not check this call'),
  });
});

test('the hooks hold no code for installing or for transcripts', () => {
  expect(readFileSync(join(DIST, 'pre-tool-use.cjs'), 'utf8')).not.toMatch(/disableAllHooks|toolDenialKind/);
});

test('the start note names a start-up file that exports a suppressor, even when the drives are clean', () => {
  const box = sandbox();
  const start = () => box.run(['hook', 'session-start'], { input: '{}' });
  writeFile(join(box.home, '.profile'), "alias docker='MSYS_NO_PATHCONV=1 docker'");
  expect(start().stdout).toBe('');
  const path = writeFile(join(box.home, '.bashrc'), 'export MSYS_NO_PATHCONV=1');
  expect(start().json().hookSpecificOutput.additionalContext).toContain(`"${path}" exports MSYS_NO_PATHCONV`);
});

test('options may come before the name of the hook', () => {
  expect(sandbox().run(['hook', '--assume-windows', 'pre-tool-use'], { input: bash(INCIDENT) }).stderr).toContain(
    'exported-suppressor',
  );
});

test.skipIf(process.platform === 'win32')('the guard works in a folder that has been deleted', () => {
  const box = sandbox();
  const script = 'rmdir "$PWD" && exec "$@"';
  const options = { cwd: box.at('C:/'), env: box.env, input: bash(INCIDENT) };
  expect(spawnSync('sh', ['-c', script, 'sh', process.execPath, BUILT_COMMAND, ...HOOK], options).status).toBe(2);
});

test('input is awaited on a pipe that does not block', async () => {
  const { env, home } = sandbox();
  // Opening process.stdin makes the pipe non-blocking.
  const preload = writeFile(join(home, 'preload.cjs'), 'process.stdin; process.stderr.write("ready");');
  const child = spawn(process.execPath, ['--require', preload, BUILT_COMMAND, ...HOOK], { env });
  await once(child.stderr, 'data');
  setTimeout(() => child.stdin.end(bash(INCIDENT)), 200);
  expect(await once(child, 'exit')).toEqual([2, null]);
});
