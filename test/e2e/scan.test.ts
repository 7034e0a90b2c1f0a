import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ADMIN, incident, KINDS_OF_WORK, PARENT, TREE } from '../support/incident.ts';
import { sandbox, writeFile } from '../support/sandbox.ts';
import { snapshot } from '../support/snapshot.ts';

const posixTest = test.skipIf(process.platform === 'win32');

function script(path: string, body: string) {
  chmodSync(writeFile(path, `#!/bin/sh\n${body}\n`), 0o755);
  return path;
}

test('a clean machine exits 0 and says which drives it read', () => {
  expect(sandbox().run([])).toMatchObject({ status: 0, stdout: 'No litter found on C:, D:.\n', stderr: '' });
});

test('the incident exits 1, in text and in JSON', () => {
  const box = incident();
  const { status, stdout } = box.run([]);
  expect(status).toBe(1);
  expect(stdout).toContain('wt\\a  registered worktree of D:\\repos\\app (on feature)');
  expect(stdout).toMatch(
    /Deregister it before removing anything:\n.*drive-litter rescue D:\/d .*\n.*drive-litter clean D:\/d /,
  );
  expect(box.run(['scan', '--json']).json()).toMatchObject({
    schemaVersion: 1,
    status: 'litter',
    findings: [{ path: 'D:\\d', hostPath: box.at('D:/d'), action: 'deregister-first' }],
  });
});

posixTest('another OS with no mount root has nothing to scan', () => {
  const box = sandbox();
  const env = { DRIVE_ROOT_LITTER_MOUNT_ROOT: '' };
  expect(box.run([], { env })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/demo[^]*DRIVE_ROOT_LITTER_MOUNT_ROOT/),
  });
  expect(box.run(['history'], { env }).stdout).toContain('This is not Windows');
  expect(box.run(['--json'], { env }).json()).toMatchObject({ status: 'not-windows', findings: [] });
});

test.each([
  [['--drives', 'Q'], 'Q: is not mounted'],
  [['--drives', 'CD'], '"CD" is not one'],
  [['--drives', ','], 'at least one letter'],
  [['--json=yes'], '--json takes no value'],
  [['--since', '1h', '--since', '2h'], 'more than once'],
  [['--since', '2026-02-30'], 'cannot read'],
  [['--since', '2999-01-01'], 'in the future'],
  [['--repo', 'C:/'], 'not in a git repository'],
  [['--project', 'D:/nowhere'], 'does not exist'],
  [['sacn'], 'Did you mean scan?'],
])('%j is a usage error', (args, message) => {
  expect(sandbox().run(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a mount root that is missing, or holds no drives, is named', () => {
  const box = sandbox('');
  const missing = join(box.folder, 'missing');
  expect(box.run([])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`No drives found in ${box.mountRoot}`),
  });
  expect(box.run([], { env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: missing } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(missing),
  });
});

test.each(['d', 'D:', 'd:\\', '/d', 'C D', 'c,d'])('--drives %j includes D:', (letters) => {
  const box = sandbox();
  box.write('D:/tmp/x');
  expect(box.run(['--drives', letters]).status).toBe(1);
});

posixTest('a drive whose probe never returns is named, and the process still exits', () => {
  const box = sandbox();
  const fifo = join(box.folder, 'never');
  execFileSync('mkfifo', [fifo]);
  const preload = writeFile(
    join(box.folder, 'lost-drive.cjs'),
    `const fs = require('fs'), { readdir } = fs;
     fs.readdir = (path, done) => path.endsWith('/d') ? fs.open(${JSON.stringify(fifo)}, 'r', done) : readdir(path, done);`,
  );
  const result = box.run(['--json'], { env: { NODE_OPTIONS: `--require ${preload}` } });
  expect(result.status).toBe(3);
  expect(result.json()).toMatchObject({ status: 'incomplete', drives: [{ state: 'scanned' }, { state: 'timed-out' }] });
});

posixTest.each([
  ['hangs and ignores Ctrl-C', "trap '' INT; sleep 3", 'did not answer'],
  ['fails without a word', 'exit 1', 'exit code 1'],
  ['is killed', 'kill -9 $$', 'was killed'],
])('a git that %s leaves the worktree for review', (_, body, reason) => {
  const box = incident();
  script(join(box.home, 'bin', 'git'), body);
  const env = { PATH: join(box.home, 'bin') + delimiter + box.env.PATH, DRIVE_LITTER_GIT_TIMEOUT: '1' };
  expect(box.run(['--json'], { env }).json().findings).toMatchObject([
    { action: 'review', repositories: [{ state: 'unknown', reason: expect.stringContaining(reason) }] },
  ]);
});

posixTest('nothing that a found repository configures is run, and nothing is written', () => {
  const box = incident();
  KINDS_OF_WORK['a submodule with a commit of its own'].make(box, TREE);
  const witness = join(box.folder, 'ran');
  const program = script(join(box.home, 'program'), `touch ${witness}; cat`);
  for (const hook of ['post-index-change', 'reference-transaction'])
    script(box.at(`${PARENT}/.git/hooks/${hook}`), program);
  box.git(TREE, 'config', 'extensions.worktreeConfig', 'true');
  for (const [tree, scope, name] of [
    [TREE, '--worktree', 'a.b'],
    [`${TREE}/sub`, '--local', 'inner'],
  ]) {
    box.write(`${tree}/.gitattributes`, `* filter=${name}\n`);
    utimesSync(box.at(`${tree}/a.txt`), 1, 1);
    for (const key of [`filter.${name}.clean`, `filter.${name}.process`, 'core.fsmonitor'])
      box.git(tree, 'config', scope, key, program);
    box.git(tree, 'config', scope, `filter.${name}.required`, 'true');
  }
  const before = [snapshot(box.folder), statSync(box.at(ADMIN)).mtimeMs];

  expect(box.run(['--json']).json().findings[0].action).toBe('deregister-first');
  expect([snapshot(box.folder), statSync(box.at(ADMIN)).mtimeMs]).toEqual(before);
  expect([box.run(['clean', 'D:/d', '--apply', '--yes']).status, box.run(['undo', '--apply', '--yes']).status]).toEqual(
    [0, 0],
  );
  expect(existsSync(witness)).toBe(false);
});

test("the caller's git variables do not hide an edit", () => {
  const box = incident();
  box.write(`${TREE}/a.txt`, 'edited\n');
  const env = {
    GIT_DIR: box.at(`${PARENT}/.git`),
    GIT_WORK_TREE: box.at(PARENT),
    GIT_INDEX_FILE: 'x',
    EDITOR: 'vi',
    PAGER: 'less',
  };
  expect(box.run(['--json'], { env }).json().findings[0].repositories[0].risks).toEqual(['modified']);
});

posixTest('names from disk are printed as text', () => {
  const box = incident('D:/d/wt/\x1b[2J\u009b$(x)"\'');
  const { stdout } = box.run([]);
  expect(stdout).toContain('wt\\<U+001B>[2J<U+009B>$(x)"\'  registered worktree');
  expect(stdout + box.run(['--json']).stdout).not.toMatch(/[\x1b\u009b]/);
});

test.skipIf(process.platform !== 'linux')('a name that is not UTF-8 asks for review', () => {
  const box = sandbox();
  box.mkdir('C:/tmp');
  writeFileSync(Buffer.concat([Buffer.from(box.at('C:/tmp/x')), Buffer.from([0xff])]), 'x');
  expect(box.run(['--json']).json().findings).toMatchObject([
    { action: 'review', unreadable: [{ reason: 'its name is not valid Unicode' }] },
  ]);
});

test('colour obeys FORCE_COLOR', () => {
  const box = sandbox();
  box.write('C:/tmp/x');
  expect(
    [{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '0' }].map((env) => box.run([], { env }).stdout.includes('\x1b[')),
  ).toEqual([false, true, false]);
});

test('a bad config is exit 2, and is named', () => {
  const box = sandbox();
  const path = box.config({ ignroe: [] });
  expect(box.run([])).toMatchObject({ status: 2, stderr: expect.stringContaining(`${path}: ignroe: unknown key`) });
});

describe('--since', () => {
  test('keeps what changed since, and adds new root folders that Windows did not make', () => {
    const box = sandbox();
    for (const path of ['C:/tmp/old', 'D:/tmp/old', 'D:/old/x']) box.write(path);
    // Longer than a tick of the file system's clock on each side.
    const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    pause();
    const since = new Date().toISOString();
    pause();
    for (const path of ['D:/tmp/old', 'D:/work/x', 'D:/old/y', 'D:/$RECYCLE.BIN/x', 'D:/file']) box.write(path, 'new');
    expect(box.run(['--since', since, '--json']).json().findings).toMatchObject([
      { path: 'D:\\tmp', kind: 'temp-sink' },
      { path: 'D:\\work', kind: 'new-root-folder', confidence: 'low' },
    ]);
  });

  test('suggests a command that works on a new root folder', () => {
    const box = sandbox();
    box.write('D:/work/x');
    const [, args] = /drive-litter (clean D:\/work --since \S+)/.exec(box.run(['--since', '2h']).stdout) ?? [];
    expect(box.run(args.split(' ')).status).toBe(0);
  });
});

test('drives lists the letters even when nothing is known of them', () => {
  const box = sandbox();
  expect(box.run(['drives']).stdout).toMatch(/^Drive +Label +Kind.*\nC: +- +unknown.*B\nD: /);
  expect(box.run(['drives', '--json']).json().drives).toMatchObject([
    { letter: 'C', kind: 'unknown' },
    { letter: 'D' },
  ]);
});
