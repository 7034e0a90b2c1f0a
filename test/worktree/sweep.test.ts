import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { worktreesDocument } from '../../src/report/worktrees-report.ts';
import { examineNamedWorktrees } from '../../src/scan/worktrees.ts';
import { Selection } from '../../src/selection/selection.ts';
import { judgeWorktrees } from '../../src/selection/worktrees.ts';
import { openCore } from '../support/core.ts';
import { addWorktree, commitFile, incident, makeRepository, openScanner, PARENT, remove } from '../support/incident.ts';
import { sandbox, writeFile } from '../support/sandbox.ts';
import { drivesSnapshot } from '../support/snapshot.ts';

const APPLY = ['--apply', '--yes'];

function repository() {
  const box = sandbox();
  makeRepository(box);
  return box;
}

function branch(box, name, folder = 'D:/wt') {
  addWorktree(box, `${folder}/${name}`, '-b', name);
  return `${folder}/${name}`;
}

/** As `git worktree remove` leaves it when it cannot delete a file. */
function failToRemove(box, tree, ...deleted) {
  remove(box, `${PARENT}/.git/worktrees/${tree.split('/').at(-1)}`);
  for (const name of deleted) remove(box, `${tree}/${name}`);
}

async function list(box, places = { all: true }, { cwd = box.home, scope = {}, ...more } = {}) {
  const selection = new Selection({ ...(await openScanner(box, cwd)), ...more }, scope);
  const { worktrees, ...rest } = JSON.parse(JSON.stringify(worktreesDocument(await judgeWorktrees(selection, places))));
  const named = (value) => Object.fromEntries(worktrees.map((each) => [each.path.replace(/.*[/\\]/, ''), value(each)]));
  return { ...rest, all: named((each) => each), reasons: named((each) => each.keptBecause.join()) };
}

test('each worktree that is kept says why, and clean --merged takes exactly the others', async () => {
  const box = repository();
  commitFile(box, PARENT, 'package.json', '{}');
  box.write(`${PARENT}/.env`, 'KEY=shared');
  box.write(`${branch(box, 'built')}/node_modules/big/index.js`, 'x'.repeat(5000));
  box.write('D:/wt/built/node_modules/.package-lock.json', '{}');
  box.write(`${branch(box, 'copied')}/.env`, 'KEY=shared');
  box.write(`${branch(box, 'secret')}/.env`, 'KEY=1');
  box.write(`${branch(box, 'edited')}/a.txt`, 'edited');
  commitFile(box, branch(box, 'open'), 'new.txt');
  box.git(branch(box, 'nested'), 'clone', box.at(PARENT), 'vendor/clone');
  const ended = spawnSync(process.execPath, ['-e', '0']).pid;
  for (const [name, pid] of Object.entries({ busy: process.pid, abandoned: ended }))
    box.git(branch(box, name), 'worktree', 'lock', '--reason', `claude agent a1 (pid ${pid})`, '.');
  remove(box, branch(box, 'stale'));
  box.config({ ignore: [branch(box, 'kept')] });
  remove(box, branch(box, 'unplugged'));
  box.write(`${PARENT}/.git/worktrees/unplugged/gitdir`, 'Q:/wt/unplugged/.git\n');
  expect((await list(box)).reasons).toMatchObject({ built: 'recent', stale: '' });

  box.daysLater(2);
  const { reasons, all } = await list(box, {}, { scope: { repos: [PARENT] } });
  expect(reasons).toEqual({
    built: '',
    copied: '',
    abandoned: '',
    stale: '',
    secret: 'only-copy,git-work',
    edited: 'git-work',
    open: 'unmerged',
    nested: 'nested-checkout',
    busy: 'blocked',
    kept: 'blocked,ignored',
    unplugged: 'blocked,unmerged,unread',
  });
  expect(all).toMatchObject({
    built: { removable: true, merged: true, parent: 'D:\\repos\\app', risks: [] },
    secret: { removable: false, onlyCopyPaths: ['D:\\wt\\secret\\.env'] },
    busy: { state: 'locked', lockHolder: { pid: process.pid, alive: true } },
    stale: { state: 'stale', branch: 'stale' },
  });

  const { items, refusals } = await (await openCore(box)).plan([{ action: 'clean-merged', paths: [], all: true }]);
  expect(items.map(({ path }) => path.slice(6)).sort()).toEqual(['abandoned', 'built', 'copied', 'stale']);
  expect(refusals).toMatchObject([{ path: 'Q:/wt/unplugged' }]);
});

test("the default branch's checkout is never removable, and --older-than replaces the day", async () => {
  const box = repository();
  box.git(PARENT, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
  box.git(PARENT, 'checkout', '--detach');
  addWorktree(box, 'D:/wt/other');
  box.git(PARENT, 'worktree', 'add', box.at('D:/wt/main'), 'main');
  const core = await openCore(box);
  const taken = async (olderThanMs) =>
    (await core.plan([{ action: 'clean-merged', paths: ['D:/wt'], olderThanMs }])).items.map(({ path }) => path);
  expect([await taken(undefined), await taken(0)]).toEqual([[], ['D:\\wt\\other']]);
  box.daysLater(2);
  expect([await taken(undefined), await taken(3 * 86_400_000)]).toEqual([['D:\\wt\\other'], []]);
});

test('a worktree that was renamed by hand is listed where it is, and keeps its entry', async () => {
  const box = repository();
  renameSync(box.at(branch(box, 'before')), box.at('D:/wt/after'));
  box.daysLater(2);
  const { all } = await list(box);
  expect(all).toEqual({ after: expect.objectContaining({ state: 'moved', removable: false }) });
});

test('what git status cannot vouch for is read: filtered files, and ignored ones at any depth', async () => {
  const box = repository();
  commitFile(box, PARENT, '.gitattributes', '*.ipynb filter=strip\n');
  commitFile(box, PARENT, 'lib/plot.ipynb', 'code\n');
  commitFile(box, PARENT, 'package.json', '{}');
  commitFile(box, PARENT, 'node_modules/pkg/index.js');
  box.write(`${PARENT}/.git/info/exclude`, 'node_modules/\n');
  for (const name of ['plain', 'notebook', 'deep', 'vendored']) branch(box, name);
  box.git(PARENT, 'config', 'filter.strip.clean', 'git show HEAD:lib/plot.ipynb');
  const anHourAgo = Date.now() / 1000 - 3600;
  utimesSync(box.write('D:/wt/notebook/lib/plot.ipynb', 'code\noutput\n'), anHourAgo, anHourAgo);
  box.git('D:/wt/notebook', 'add', '.');
  box.write('D:/wt/deep/lib/É 文/vendor/data.bin', 'only here');
  box.write('D:/wt/vendored/node_modules/pkg/mine/patch.js', 'only here');
  box.daysLater(2);
  const { plain, notebook, deep, vendored } = (await list(box)).all;
  expect([plain, notebook, deep, vendored].map(({ onlyCopies }) => onlyCopies)).toEqual([0, 1, 1, 1]);
});

test('a folder means the repositories in it and the worktrees in it', async () => {
  const box = repository();
  makeRepository(box, 'C:/code/api');
  box.git('C:/code/api', 'worktree', 'add', box.at('C:/code/api-1'));
  branch(box, 'near', 'C:/code');
  branch(box, 'far');
  const names = async (places, more = {}) => Object.keys((await list(box, places, more)).all).sort();
  expect(await names({ folders: ['C:\\CODE'] })).toEqual(['api-1', 'near']);
  expect(await names({ folders: ['/d/repos'] })).toEqual(['far', 'near']);
  expect(await names({}, { cwd: box.at('C:/code/api-1') })).toEqual(['api-1']);
  expect(await names({})).toEqual(['api-1', 'far', 'near']);
  expect(await names({ all: true }, { scope: { letters: ['C'] } })).toEqual(['api-1', 'near']);
  await expect(names({ folders: [`${PARENT}/a.txt`] })).rejects.toThrow('is not a folder');
});

test.each([
  ['D:/wt/bad', { good: '', other: '', bad: expect.stringContaining('unread') }],
  ['D:/wt/bad/lib', { good: '', other: '', bad: expect.stringContaining('unread') }],
  // That entry could name any tree, so its repository's others are in doubt too.
  [`${PARENT}/.git/worktrees/bad`, { good: expect.stringContaining('unread'), other: '' }],
])('when %s cannot be read, the others are still judged', async (denied, expected) => {
  const box = repository();
  for (const name of ['good', 'bad']) branch(box, name);
  makeRepository(box, 'C:/api');
  box.git('C:/api', 'worktree', 'add', box.at('C:/other'));
  box.daysLater(2);
  const { machine } = await openScanner(box);
  const deny = (name, isDenied) => (path, options) => {
    if (isDenied(path)) throw Object.assign(new Error('EACCES: permission denied, open'), { code: 'EACCES' });
    return machine.files[name](path, options);
  };
  const isInside = (path) => path.startsWith(join(box.at(denied), '/'));
  const files = {
    ...machine.files,
    ...Object.fromEntries(['lstatSync', 'statSync', 'readFileSync'].map((name) => [name, deny(name, isInside)])),
    readdirSync: deny('readdirSync', (path) => isInside(join(path, '/'))),
  };
  const { reasons } = await list(box, { all: true }, { machine: { ...machine, files } });
  expect(reasons).toEqual(expected);
});

describe('what a failed removal left', () => {
  function withLeftovers() {
    const box = repository();
    branch(box, 'live');
    failToRemove(box, branch(box, 'forgotten'));
    failToRemove(box, branch(box, 'half'), '.git', 'a.txt');
    failToRemove(box, branch(box, 'hollow'), '.git', '.gitignore', 'a.txt', 'lib/b.txt');
    failToRemove(box, branch(box, 'precious', `${PARENT}/.claude/worktrees`), '.git');
    box.write(`${PARENT}/.claude/worktrees/precious/notes.md`, 'the only copy');
    box.write('D:/wt/my-notes/todo.txt', 'mine');
    box.write('D:/wt/my-notes/a.txt', 'a.txt\n');
    box.mkdir('D:/wt/my-empty-folder');
    box.write('D:/wt/my-copies/a.txt', 'a.txt\n');
    box.write('D:/wt/my-copies/lib/b.txt', 'b, as I changed it\n');
    box.daysLater(2);
    return box;
  }

  test("is listed, unlike a person's own folders, and is not taken by --merged", async () => {
    const box = withLeftovers();
    const { all, reasons } = await list(box);
    expect(reasons).toEqual({
      live: '',
      forgotten: 'leftover',
      half: 'leftover',
      hollow: 'leftover',
      precious: 'leftover,only-copy',
    });
    const leftover = { state: 'leftover', parent: 'D:\\repos\\app', removable: false };
    expect(all).toMatchObject({
      forgotten: { ...leftover, leftover: 'forgotten' },
      half: { ...leftover, leftover: 'no-gitfile' },
      hollow: { ...leftover, leftover: 'empty' },
    });
    const { items } = await (await openCore(box)).plan([{ action: 'clean-merged', paths: [], all: true }]);
    expect(items).toMatchObject([{ path: 'D:\\wt\\live' }]);
    await expect(examineNamedWorktrees(await openScanner(box), {}, ['D:/wt/my-notes'])).rejects.toThrow('not a git');
  });

  test('is known by its packages once its branch is gone, unlike a copy of a whole checkout', async () => {
    const box = repository();
    branch(box, 'live');
    for (const name of ['locked', 'backup']) box.write(`D:/wt/${name}/node_modules/pkg/addon.node`, 'in use');
    box.write('D:/wt/backup/.gitignore', '.env\nvendor/\n');
    expect(Object.keys((await list(box)).all).sort()).toEqual(['live', 'locked']);
  });

  test("finds its second copies in a bare repository's commits", async () => {
    const box = repository();
    box.git('D:/repos', 'clone', '--bare', 'app', 'bare.git');
    for (const name of ['live', 'half', 'edited'])
      box.git('D:/repos/bare.git', 'worktree', 'add', box.at(`D:/wt/${name}`));
    for (const name of ['half', 'edited'])
      for (const path of [`D:/repos/bare.git/worktrees/${name}`, `D:/wt/${name}/.git`]) remove(box, path);
    box.write('D:/wt/edited/a.txt', 'only here');
    box.daysLater(2);
    expect((await list(box)).reasons).toEqual({ live: '', half: 'leftover', edited: 'leftover,only-copy' });
    const core = await openCore(box);
    await core.carryOut(await core.plan([{ action: 'clean-worktree', paths: ['D:/wt/half', 'D:/wt/edited'] }]));
    const refused = (await core.purge(false)).filter(({ outcome }) => outcome !== 'done');
    expect(refused).toMatchObject([{ path: 'D:\\wt\\edited', proof: { onlyCopies: { files: 1 } } }]);
  });

  test('is suggested if it is spare, comes back with undo, and is purged only if it is spare', async () => {
    const box = withLeftovers();
    const before = drivesSnapshot(box);
    const [, ...suggested] = /drive-litter clean (?!--merged).*/.exec(box.run(['worktrees']).stdout)[0].split(' ');
    const paths = suggested.filter((word) => word.startsWith('D:'));
    expect(paths.toSorted()).toEqual(['D:/wt/forgotten', 'D:/wt/half', 'D:/wt/hollow']);
    expect(box.run(['scan', 'D:/wt/half']).stdout.match(/drive-litter \w+ \S+/g)).toEqual([
      'drive-litter clean D:/wt/half',
    ]);
    expect(box.run([...suggested, ...APPLY])).toMatchObject({ status: 0 });
    const core = await openCore(box);
    await core.undo();
    expect(drivesSnapshot(box)).toEqual(before);

    const named = [...paths, `${PARENT}/.claude/worktrees/precious`];
    await core.carryOut(await core.plan([{ action: 'clean-worktree', paths: named }]));
    const refused = (await core.purge(false)).filter(({ outcome }) => outcome !== 'done');
    expect(refused).toMatchObject([{ path: expect.stringContaining('precious') }]);
  });
});

test("the folder that an agent made for one worktree goes with it, but not with another's files", async () => {
  const box = repository();
  const task = (name) => join(box.home, '.codex', 'worktrees', name);
  for (const name of ['a1', 'b2']) box.git(PARENT, 'worktree', 'add', '--detach', join(task(name), 'app'));
  writeFile(join(task('b2'), 'notes.txt'), 'stays');
  box.daysLater(2);
  const core = await openCore(box);
  await core.carryOut(await core.plan([{ action: 'clean-merged', paths: [] }]));
  expect([task('a1'), task('b2/app'), task('b2/notes.txt')].map((path) => existsSync(path))).toEqual([
    false,
    false,
    true,
  ]);
});

describe('the command', () => {
  test('does not promise a second copy of the files that only purge reads', async () => {
    const box = repository();
    commitFile(box, PARENT, '.gitattributes', 'id.txt ident\n');
    commitFile(box, PARENT, 'id.txt', '$Id$\n');
    branch(box, 'done');
    box.write(`${PARENT}/.git/worktrees/done/notes.md`, 'mine');
    box.daysLater(2);
    const { stdout } = box.run(['clean', '--merged', 'D:/wt', ...APPLY]);
    expect(stdout).toContain('No only copy was found so far; purge looks closer');
    expect(stdout).not.toContain('has a second copy');
    expect(await (await openCore(box)).purge(false)).toMatchObject([{ proof: { onlyCopies: { files: 2 } } }]);
  });

  test('names the process that works in a worktree, which is then kept unless it is named', async () => {
    const box = incident('D:/wt/a');
    const script = box.write(`${PARENT}/.git/wait.cjs`, "console.log('up'); setInterval(() => {}, 1000);");
    const worker = spawn(process.execPath, [script, box.at('D:/wt/a')]);
    onTestFinished(() => void worker.kill());
    await once(worker.stdout, 'data');
    box.daysLater(2);
    const holder = new RegExp(`in use by \\S+ \\(${worker.pid}\\)`);
    expect(box.run(['worktrees', 'D:/wt']).stdout).toMatch(new RegExp(`kept: in use\n +${holder.source}`));
    expect(box.run(['clean', '--worktree', 'D:/wt/a']).stdout).toMatch(holder);
  });

  test('names the process that may have blocked a rename, and goes on with the others', async () => {
    const box = incident('D:/wt/a');
    addWorktree(box, 'D:/wt/b');
    box.mark('D:/wt/a', 'inUse');
    const holdersOf = (hostPath) => (hostPath === box.at('D:/wt/a') ? [{ pid: 42, name: 'Code.exe' }] : []);
    const core = await openCore(box, { findHolders: () => Promise.resolve(holdersOf) });
    expect(await core.clean(['D:/wt/a', 'D:/wt/b'])).toMatchObject([
      { outcome: 'failed', reason: expect.stringContaining('Code.exe (42)') },
      { outcome: 'done' },
    ]);
  });

  test('searches a cloud folder, and downloads nothing from it', () => {
    const box = incident('C:/OneDrive/wt/a');
    failToRemove(box, branch(box, 'half', 'C:/OneDrive/wt'), '.git');
    const files = ['a/vendor/big.bin', 'half/lib/b.txt'].map((name) => `C:/OneDrive/wt/${name}`);
    for (const file of files) box.write(file, 'x'.repeat(5000));
    box.mark('C:/OneDrive', 'oneDrive');
    for (const file of files) box.mark(file, 'cloudOnly');
    box.daysLater(2);
    const { worktrees } = box.run(['worktrees', '--json']).json();
    expect([worktrees.map(({ onlyCopies }) => onlyCopies), box.downloads()]).toEqual([[1, 1], []]);
  });

  test('suggests a clean-up that works and can be undone, with no drives at all', () => {
    const box = repository();
    branch(box, 'done');
    remove(box, branch(box, 'stale'));
    box.write(`${branch(box, 'secret')}/.env`, 'KEY=1');
    box.daysLater(2);
    const run = (...args) => box.run(args, { cwd: box.at(PARENT), env: { DRIVE_ROOT_LITTER_MOUNT_ROOT: undefined } });
    const branches = () => box.git(PARENT, 'worktree', 'list').match(/(?<=\[)\w+/g);

    const { status, stdout } = run('worktrees');
    expect([status, stdout]).toEqual([0, expect.stringMatching(/kept: holds only \.env[^]*litter clean --merged\n/)]);
    expect(run('clean', '--merged', ...APPLY)).toMatchObject({ status: 0 });
    expect(branches()).toEqual(['main', 'secret']);
    expect(run('undo', ...APPLY)).toMatchObject({ status: 0 });
    expect(branches().sort()).toEqual(['done', 'main', 'secret', 'stale']);
  });

  test('carries --older-than into the commands that it suggests', () => {
    const box = repository();
    branch(box, 'done');
    box.write(`${branch(box, 'secret')}/.env`, 'KEY=1');
    const run = (...args) => box.run([...args, 'D:/wt', '--older-than', '0s']).stdout;
    expect(run('clean', '--merged')).toContain('drive-litter worktrees D:/wt --older-than 0s\n');
    expect(run('worktrees')).toMatch(/kept: holds only \.env[^]*litter clean --merged D:\/wt --older-than 0s\n/);
  });

  test('exits 3 when git cannot say', () => {
    const box = incident('D:/wt/a');
    box.write('D:/wt/a/.git', 'garbage');
    const { status, json } = box.run(['worktrees', '--repo', PARENT, '--json']);
    const listed = { path: 'D:\\wt\\a', files: 4, state: 'unknown', merged: null, removable: false };
    expect([status, json().worktrees]).toMatchObject([3, [listed]]);
  });

  test('outside a repository it searches the machine, and says where it stopped', () => {
    const box = sandbox();
    box.mkdir('C:/Windows');
    const { status, stdout } = box.run(['worktrees']);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/Searched .*C:\\.*\n.*C:\\Windows.*\nNo linked/)]);
  });
});
