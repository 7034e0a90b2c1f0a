import { execFile, spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join, sep } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { HOOK_NAMES } from '../../src/agents/agent.ts';
import { parseJsonc } from '../../src/json/jsonc.ts';
import { decodeText, readTextFile, replaceText } from '../../src/host/text-file.ts';
import { BUILT_COMMAND, sandbox, writeFile } from '../support/sandbox.ts';

function handler(home, hook, timeout, ...options) {
  const relay = join(home, '.drive-litter-hooks', 'drive-litter.cjs').replaceAll(sep, '/');
  const script = /^[\w/:.@=-]+$/.test(relay) ? relay : `"${relay}"`;
  const forCopilot = `${['node', script, 'hook', hook, '--agent', 'copilot', ...options].join(' ')}; exit 0`;
  const args = [relay, 'hook', hook, ...options];
  return { type: 'command', command: 'node', args, bash: forCopilot, powershell: forCopilot, timeout };
}
const THEIRS = { type: 'command', command: 'their-guard' };

function project(content?) {
  const box = sandbox();
  const cwd = box.at('D:/app');
  mkdirSync(cwd);
  const path = join(cwd, '.claude', 'settings.local.json');
  if (content !== undefined)
    writeFile(path, content.constructor === Object ? JSON.stringify(content, null, 2) : content);
  const run = (...args) => box.run(args, { cwd });
  return {
    ...box,
    sessionStart: { hooks: [handler(box.home, 'session-start', 5)] },
    preToolUse: {
      matcher: 'Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit',
      hooks: [handler(box.home, 'pre-tool-use', 10)],
    },
    cwd,
    path,
    run,
    apply: (...args) => run(...args, '--apply', '--yes'),
    settings: (file = path) => parseJsonc(decodeText(readFileSync(file))),
  };
}

describe('install', () => {
  test('shows the change, and makes it only with --apply --yes', () => {
    const { run, apply, settings, cwd, path, sessionStart, preToolUse } = project();
    const plan = run('install');
    expect(plan.stdout).toContain(`${path}\n  add session-start\n    + {`);
    expect(plan.stdout).toContain('Add --apply');
    expect(run('install', '--apply').status).toBe(2);
    expect(existsSync(join(cwd, '.claude'))).toBe(false);

    expect(apply('install').status).toBe(0);
    const expected = { hooks: { SessionStart: [sessionStart], PreToolUse: [preToolUse] } };
    expect(readFileSync(path, 'utf8')).toBe(`${JSON.stringify(expected, null, 2)}\n`);
    expect(apply('install').stdout).toContain('Nothing to change');
    expect(settings()).toEqual(expected);
  });

  test('says why a hook has two entries', () => {
    const { stdout } = project().run('install', '--all');
    expect(stdout).toContain('  add post-tool-use, for PostToolUse and for PostToolUseFailure\n');
  });

  test('reports each hook as JSON', () => {
    const { run, apply, path, preToolUse } = project();
    expect(apply('install', '--only', 'session-start', '--json').json().items).toMatchObject([{ outcome: 'done' }]);
    expect(run('install', '--json').json()).toEqual({
      schemaVersion: 1,
      path,
      scope: 'local',
      ownFiles: [],
      items: [
        { agent: 'claude', path, hook: 'session-start', change: 'none', outcome: 'unchanged', removed: [], added: [] },
        {
          agent: 'claude',
          path,
          hook: 'pre-tool-use',
          change: 'add',
          outcome: 'planned',
          removed: [],
          added: [preToolUse],
        },
      ],
    });
  });

  test('writes the other scopes only when asked', () => {
    const { apply, settings, cwd, home, path, sessionStart, preToolUse } = project();
    apply('install', '--scope', 'project', '--only', 'pre-tool-use');
    apply('install', '--scope', 'user', '--only', 'session-start');
    expect(settings(join(cwd, '.claude', 'settings.json'))).toEqual({ hooks: { PreToolUse: [preToolUse] } });
    expect(settings(join(home, '.claude', 'settings.json'))).toEqual({ hooks: { SessionStart: [sessionStart] } });
    expect(existsSync(path)).toBe(false);
  });

  test('replaces entries for another copy with one, and keeps their timeout and options', () => {
    const old = {
      command: 'node',
      args: ['C:\\old\\drive-litter.cjs', 'hook', 'pre-tool-use', '--assume-windows'],
      timeout: 30,
    };
    const byHand = { type: 'command', command: 'node "C:/my tools/drive-litter.cjs" hook pre-tool-use' };
    const { apply, settings, preToolUse, home } = project({
      hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [THEIRS, old] }, { hooks: [byHand] }] },
    });
    apply('install', '--only', 'pre-tool-use');
    const updated = handler(home, 'pre-tool-use', 30, '--assume-windows');
    expect(settings().hooks.PreToolUse).toEqual([
      { matcher: 'Bash', hooks: [THEIRS] },
      { ...preToolUse, hooks: [updated] },
    ]);
  });

  test.skipIf(process.platform === 'win32')('writes through a link, and keeps the mode', () => {
    const { apply, settings, folder, path, cwd, preToolUse } = project();
    const real = join(folder, 'dotfiles.json');
    mkdirSync(join(cwd, '.claude'));
    symlinkSync(real, path);
    expect(apply('install').stderr).toContain('a link to a file that does not exist');

    chmodSync(writeFile(real, '{}'), 0o600);
    apply('install');
    expect([lstatSync(path).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o600]);
    expect(settings(real).hooks.PreToolUse).toEqual([preToolUse]);
  });

  test('keeps a hard link to the file', () => {
    const { apply, path, home } = project({ note: 'x' });
    const other = join(home, 'dotfiles.json');
    linkSync(path, other);
    apply('install');
    expect(readFileSync(other, 'utf8')).toContain('pre-tool-use');
    apply('uninstall');
    expect([JSON.parse(readFileSync(other, 'utf8')), statSync(path).nlink]).toEqual([{ note: 'x' }, 2]);
  });

  test('loses nothing to a parallel call', async () => {
    const { cwd, env, settings } = project();
    const installing = (hook) =>
      promisify(execFile)(process.execPath, [BUILT_COMMAND, 'install', '--only', hook, '--apply', '--yes'], {
        cwd,
        env,
      });
    await Promise.all(HOOK_NAMES.map(installing));
    expect(Object.keys(Object(settings()).hooks)).toHaveLength(4);
  });

  test.each([
    ['line 2 is not valid JSON', '{\n"env": }'],
    ['one JSON object', '[]'],
    ['"hooks" must be an object', '{"hooks": null}'],
    ['"hooks.PreToolUse" must be an array', '{"hooks": {"PreToolUse": {}}}'],
    ['"hooks" is given twice', '{"hooks": {}, "hooks": {}}'],
    ['not valid UTF-8', Buffer.from('{"name": "Zoë"}', 'latin1')],
  ])('leaves a file alone and says: %s', (cause, content) => {
    const { apply, path } = project(content);
    expect(apply('install')).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
    expect(readFileSync(path)).toEqual(Buffer.from(content));
  });

  test.skipIf(process.platform === 'win32')('leaves the file whole when the write is cut short', () => {
    const content = JSON.stringify({ note: 'x'.repeat(2000) });
    const { apply, cwd, env, home, path } = project(content);
    apply('install');
    writeFile(path, content);
    // The size limit stands for a full disk, which fails the write but sends no signal to end the process.
    const ignoreSignal = writeFile(join(home, 'ignore-signal.cjs'), "process.on('SIGXFSZ', () => {});");
    const command = [process.execPath, '--require', ignoreSignal, BUILT_COMMAND, 'install', '--apply', '--yes'];
    const result = spawnSync('sh', ['-c', 'ulimit -f 1; exec "$@"', 'sh', ...command], { cwd, env, encoding: 'utf8' });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('The file was left as it was.') });
    expect([readFileSync(path, 'utf8'), readdirSync(join(cwd, '.claude'))]).toEqual([content, ['settings.local.json']]);
  });

  test('leaves a read-only file alone', () => {
    const { apply, path } = project('{}');
    chmodSync(path, 0o444);
    expect(apply('install').stderr).toContain('read-only');
  });

  test('does not overwrite what was saved after the plan was made', async () => {
    const { path } = project('{}');
    const file = readTextFile(path);
    writeFile(path, '{"model": "opus"}');
    await expect(replaceText(file, '{"hooks": {}}')).rejects.toThrow('changed after the plan');
    expect(readFileSync(path, 'utf8')).toBe('{"model": "opus"}');
  });
});

describe('uninstall', () => {
  const SAVED = `// Zoë's settings
{
\t"permissions": { "allow": ["Bash(ls:*)"] }, // one line
\t"limit": 1.0e3,
\t"hooks": {
\t\t"PreToolUse": [
\t\t\t{ "hooks": [${JSON.stringify(THEIRS)}] } // theirs
\t\t]
\t}
}
`;
  const utf16 = () => Buffer.from(`\ufeff${SAVED}`, 'utf16le');

  test.each([
    ['LF', Buffer.from(SAVED)],
    ['CRLF and a BOM', Buffer.from(`\ufeff${SAVED.replaceAll('\n', '\r\n')}`)],
    ['UTF-16LE', utf16()],
    ['UTF-16BE', utf16().swap16()],
  ])('undoes install byte for byte: %s', (_, bytes) => {
    const { apply, settings, path, sessionStart, preToolUse } = project(bytes);
    apply('install');
    expect(settings().hooks).toEqual({
      PreToolUse: [{ hooks: [THEIRS] }, preToolUse],
      SessionStart: [sessionStart],
    });
    expect(decodeText(readFileSync(path))).toMatch(/}, \/\/ theirs\r?\n\t\t\t{\r?\n\t\t\t\t"matcher"/);
    apply('uninstall');
    expect(readFileSync(path)).toEqual(bytes);
  });

  test('removes one hook, then the other, and creates nothing', () => {
    const { apply, settings, path, preToolUse } = project();
    expect([apply('uninstall').status, existsSync(path)]).toEqual([0, false]);
    apply('install');
    apply('uninstall', '--only', 'session-start');
    expect(settings()).toEqual({ hooks: { PreToolUse: [preToolUse] } });
    apply('uninstall');
    expect(readFileSync(path, 'utf8')).toBe('{}\n');
  });

  test('keeps hooks that only resemble ours', () => {
    const hooks = [
      'my-drive-litter hook pre-tool-use',
      'drive-litter hook pre-tool-use && notify',
      'lint;/opt/drive-litter hook pre-tool-use',
      'echo drive-litter hook pre-tool-use',
      'drive-litter scan',
    ].map((command) => ({ type: 'command', command }));
    const ours = { type: 'command', command: 'npx drive-litter hook pre-tool-use' };
    const { apply, settings } = project({ hooks: { PreToolUse: [null, { hooks: [ours, ...hooks, 7] }] } });
    apply('uninstall');
    expect(settings()).toEqual({ hooks: { PreToolUse: [null, { hooks: [...hooks, 7] }] } });
  });
});
