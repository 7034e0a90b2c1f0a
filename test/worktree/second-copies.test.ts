import { createHash } from 'node:crypto';
import { linkSync, lstatSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { diskReader } from '../../src/host/file-system.ts';
import { createGit } from '../../src/host/git.ts';
import { describeOnlyCopies } from '../../src/report/only-copies-text.ts';
import { proveSpare } from '../../src/scan/second-copies/prove.ts';
import { isCopy } from '../../src/scan/second-copies/twins.ts';
import { mayGo } from '../../src/selection/verdict.ts';
import {
  ADMIN,
  CACHE_TAG,
  commitFile,
  incident,
  makeRepository,
  openScanner,
  PARENT,
  remove,
  TREE,
} from '../support/incident.ts';
import { sandbox } from '../support/sandbox.ts';

const windows = (path) => path.replaceAll('/', '\\');

function subject(box, path, extra = {}) {
  const intendedPath = path.startsWith('D:/d/') ? windows(`D:/${path.slice(5)}`) : null;
  return { path: windows(path), hostPath: box.at(path), intendedPath, ...extra };
}

const isSpare = (proof) => mayGo({ path: '', hostPath: '', proof }, 'spare');

async function prove(box, path = 'D:/d/repos', extra = {}, replaced = {}) {
  const [proof] = await proveSpare({ ...(await openScanner(box)), ...replaced }, [subject(box, path, extra)]);
  return { ...proof, spare: isSpare(proof) };
}

const onlyCopiesIn = async (box, path?) => (await prove(box, path)).onlyCopies.paths;

const FILE = 'D:/d/repos/app/x.txt';
const TWIN = 'D:/repos/app/x.txt';
const LARGE = `${'a'.repeat(256 * 1024 - 1)}\r\n${'line\r\n'.repeat(100_000)}`;

describe('a twin at the intended path', () => {
  test.each([
    ['the same bytes', 'a\0b', 'a\0b', true],
    ['other line endings', 'a\nb\n', 'a\r\nb\r\n', true],
    ['mixed line endings of one length', 'a\r\nb\n', 'a\nb\r\n', true],
    ['a line ending that straddles two reads', LARGE, LARGE.replaceAll('\r', ''), true],
    ['a large file that differs in its last byte', `${LARGE}a`, `${LARGE}b`, false],
    ['a binary file with other line endings', '\0a\n', '\0a\r\n', false],
    ['a lone carriage return', 'a\rb', 'a\nb', false],
    ['a longer file', 'abc', 'abcd', false],
    ['a shorter file', 'abcd', 'abc', false],
  ])('%s', async (_, content, twin, spare) => {
    const box = sandbox();
    box.write(FILE, content);
    box.write(TWIN, twin);
    expect(await prove(box)).toMatchObject({ spare, onlyCopies: { files: spare ? 0 : 1 }, doubts: [] });
  });

  test('is found in any letter case', async () => {
    const box = sandbox();
    box.write(FILE, 'x');
    box.write('D:/Repos/APP/X.txt', 'x');
    expect((await prove(box)).spare).toBe(true);
  });

  test.each<[string, (box) => unknown]>([
    ['a link to a true copy', (box) => symlinkSync(box.write('D:/elsewhere/x.txt', 'x'), box.at(TWIN))],
    [
      'a true copy beyond a link',
      (box) => {
        box.write('D:/elsewhere/x.txt', 'x');
        remove(box, 'D:/repos/app');
        symlinkSync(box.at('D:/elsewhere'), box.at('D:/repos/app'), 'junction');
      },
    ],
  ])('proves nothing if it is %s', async (_, make) => {
    const box = sandbox();
    box.write(FILE, 'x');
    box.mkdir('D:/repos/app');
    make(box);
    expect(await onlyCopiesIn(box)).toEqual([windows(FILE)]);
    expect(await onlyCopiesIn(box, FILE)).toEqual([windows(FILE)]);
  });

  test.each(['tmp/x', 'c/x', 'repos/app/~/x', '.drive-litter/run/x', 'repos/app/.drive-litter/x'])(
    'proves nothing in D:/%s',
    async (route) => {
      const box = sandbox();
      box.write(`D:/d/${route}`, 'x');
      box.write(`D:/${route}`, 'x');
      expect((await prove(box, 'D:/d', { intendedPath: 'D:\\' })).onlyCopies.files).toBe(1);
    },
  );

  test.each([FILE, TWIN])('proves nothing if %s is kept only in the cloud, and it is not downloaded', async (path) => {
    const box = sandbox();
    for (const file of [FILE, TWIN]) box.write(file, 'x'.repeat(1025));
    for (const folder of ['D:/d', 'D:/repos']) box.mark(folder, 'oneDrive');
    box.mark(path, 'cloudOnly');
    expect(await onlyCopiesIn(box)).toEqual([windows(FILE)]);
    expect(box.downloads()).toEqual([]);
  });

  test('may be a hard link, but not the file itself by another way', async () => {
    const box = sandbox();
    box.mkdir('D:/repos/app');
    linkSync(box.write(FILE, 'x'), box.at(TWIN));
    expect(await onlyCopiesIn(box)).toEqual([]);

    // As a second mount of the folder would show it.
    symlinkSync(box.at('D:/d/repos/app'), box.at('D:/alias'), 'junction');
    const { machine } = await openScanner(box);
    const [file, same] = [FILE, 'D:/alias/x.txt']
      .map(box.at)
      .map((hostPath) => ({ hostPath, stats: lstatSync(hostPath) }));
    expect(isCopy(machine, file, same)).toBe(false);
  });

  test('proves nothing if it is leaving too', async () => {
    const box = sandbox();
    for (const name of ['a', 'b']) box.write(`D:/${name}/x`, 'x');
    const subjects = [
      subject(box, 'D:/a', { intendedPath: 'D:\\b' }),
      subject(box, 'D:/b/x', { intendedPath: 'D:\\a\\x' }),
    ];
    const proofs = await proveSpare(await openScanner(box), subjects);
    expect(proofs.map(isSpare)).toEqual([false, false]);
  });

  test('a link needs a twin with the same target, and what it leads to is not looked at', async () => {
    const box = sandbox();
    for (const folder of ['D:/d/repos', 'D:/repos']) box.mkdir(folder);
    box.write('D:/data/only.txt', 'x');
    for (const path of ['D:/d/repos/both', 'D:/repos/both', 'D:/d/repos/alone'])
      symlinkSync(box.at('D:/data'), box.at(path), 'junction');
    expect((await prove(box)).onlyCopies).toEqual({ files: 1, bytes: 0, paths: ['D:\\d\\repos\\alone'] });
  });
});

describe('a commit', () => {
  const LONG_TEXT = Array.from({ length: 20_000 }, (_, index) => `${index}\n`).join('');

  function committed(content = 'a\nb\n', litter = content) {
    const box = sandbox();
    makeRepository(box);
    box.git(PARENT, 'checkout', '-b', 'side');
    const commit = commitFile(box, PARENT, 'gone.txt', content);
    commitFile(box, PARENT, 'gone.txt', 'later\n');
    box.git(PARENT, 'checkout', 'main');
    box.write('D:/d/repos/app/new/folder/x.txt', litter);
    return { box, commit, blob: box.git(PARENT, 'rev-parse', `${commit}:gone.txt`) };
  }

  test.each([
    ['as it is', 'a\nb\n', 'a\nb\n', true],
    ['as autocrlf checks it out', 'a\nb\n', 'a\r\nb\r\n', true],
    ['committed with CRLF', 'a\r\nb\r\n', 'a\nb\n', true],
    ['with mixed endings', 'a\r\nb\n', 'a\r\nb\n', true],
    ['binary, with other endings', '\0\n', '\0\r\n', false],
  ])('holds a file %s', async (_, content, litter, spare) => {
    expect((await prove(committed(content, litter).box)).spare).toBe(spare);
  });

  test.each([
    ['refs/wip/kept', true],
    ['refs/drive-litter/run/1', false],
    ['refs/worktree/mine', false],
    [undefined, false],
  ])('that only %s keeps', async (ref, spare) => {
    const { box, commit } = committed();
    if (ref) box.git(PARENT, 'update-ref', ref, commit);
    box.git(PARENT, 'branch', '-D', 'side');
    expect((await prove(box)).spare).toBe(spare);
  });

  test.each(['missing', 'empty', 'truncated', "another's"])('proves nothing when the object is %s', async (fault) => {
    const { box, blob } = committed(LONG_TEXT);
    const pathOf = (id) => `${PARENT}/.git/objects/${id.slice(0, 2)}/${id.slice(2)}`;
    const [own, other] = [blob, box.git(PARENT, 'rev-parse', 'HEAD:a.txt')].map((id) =>
      readFileSync(box.at(pathOf(id))),
    );
    remove(box, pathOf(blob));
    const content = { empty: '', truncated: own.subarray(0, own.length / 2), "another's": other }[fault];
    if (content !== undefined) box.write(pathOf(blob), content);
    expect((await prove(box)).onlyCopies.files).toBe(1);
  });

  test('proves nothing when the object is damaged inside a pack', async () => {
    const { box } = committed(LONG_TEXT);
    box.git(PARENT, 'gc');
    const folder = `${PARENT}/.git/objects/pack`;
    const pack = `${folder}/${readdirSync(box.at(folder)).find((name) => name.endsWith('.pack'))}`;
    const bytes = readFileSync(box.at(pack));
    remove(box, pack);
    box.write(pack, bytes.fill(0, bytes.length >> 1, (bytes.length >> 1) + 100));
    expect((await prove(box)).onlyCopies.files).toBe(1);
  });

  test('in a partial clone proves only what has been fetched', async () => {
    const { box } = committed();
    box.write('D:/d/repos/app/fetched.txt', 'b\n');
    renameSync(box.at(PARENT), box.at('D:/server'));
    box.git('D:/server', 'config', 'uploadpack.allowFilter', 'true');
    box.git('D:/repos', 'clone', '--filter=blob:none', pathToFileURL(box.at('D:/server')).href, 'app');
    expect(await prove(box)).toMatchObject({
      onlyCopies: { paths: ['D:\\d\\repos\\app\\new\\folder\\x.txt'] },
      doubts: [],
    });
  });

  test('in a SHA-256 repository', async () => {
    const box = sandbox();
    box.git('D:/', 'init', '--object-format=sha256', 'repos/app');
    commitFile(box, PARENT, 'a.txt');
    box.write(FILE, 'a.txt\n');
    expect((await prove(box)).spare).toBe(true);
  });

  test('proves nothing when its objects are borrowed from litter', async () => {
    const box = sandbox();
    makeRepository(box, 'C:/tmp/lender');
    box.git('D:/', 'clone', '--shared', box.at('C:/tmp/lender'), 'repos/app');
    box.write(FILE, 'a.txt\n');
    expect((await prove(box)).onlyCopies.files).toBe(1);
  });

  test("proves nothing when a worktree's parent is in litter", async () => {
    const box = sandbox();
    makeRepository(box, 'C:/tmp/parent');
    box.git('C:/tmp/parent', 'worktree', 'add', box.at(TREE));
    expect((await prove(box, TREE)).onlyCopies.files).toBe(3);
  });

  test('with a git-lfs pointer needs the content to be stored too', async () => {
    const id = createHash('sha256').update('video\0').digest('hex');
    const { box } = committed(`version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize 6\n`, 'video\0');
    const stored = box.write(`${PARENT}/.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`, 'video\0');
    expect((await prove(box)).spare).toBe(true);
    writeFileSync(stored, 'broken');
    expect((await prove(box)).spare).toBe(false);
  });

  test('a git that fails proves nothing, and says so', async () => {
    const proof = await prove(committed().box, undefined, {}, { git: () => Promise.reject(new Error('no git')) });
    expect(proof).toMatchObject({ spare: false, doubts: ['D:\\repos\\app could not be asked: no git'] });
  });

  test('many trees start no more gits than one', async () => {
    const { box } = committed();
    const real = createGit(box.env);
    async function gitsFor(count) {
      const paths = Array.from({ length: count }, (_, index) => `D:/d/repos/app/f${index}`);
      for (const [index, path] of paths.entries()) box.write(path, index % 2 ? 'a\nb\n' : `only ${index}`);
      let calls = 0;
      const git = (...call: Parameters<typeof real>) => (calls++, real(...call));
      const proofs = await proveSpare(
        { ...(await openScanner(box)), git },
        paths.map((path) => subject(box, path)),
      );
      expect(proofs.map(isSpare)).toEqual(paths.map((_, index) => index % 2 === 1));
      return calls;
    }
    expect(await gitsFor(200)).toBe(await gitsFor(2));
  });
});

describe('what needs no copy', () => {
  test('is spare, and its look-alikes are not', async () => {
    const box = sandbox();
    const spare = ['node_modules/p/i.js', 'target/CACHEDIR.TAG', 'target/a/b', 'env/pyvenv.cfg', 'env/lib/x.py'];
    spare.push('node_modules/p/package.json', '__pycache__/x.pyc', 'NUL', 'dev/null', 'sub/dev/null/pre-push');
    const alike = ['lone/node_modules/i.js', 'null', 'pre-push', 'sub/dev/null/notes', 'x/nul/inside'];
    spare.push('tools/pyvenv.cfg', 'tools/Scripts/pip.exe');
    spare.push('app/pyvenv.cfg', 'app/CACHEDIR.TAG');
    alike.push('__pycache__/notes.md', 'node_modules/notes.md', 'app/lib/own.py', 'app/main.py');
    for (const name of [...spare, ...alike]) box.write(`D:/d/repos/${name}`, CACHE_TAG);
    box.write('D:/d/repos/package.json');
    box.mkdir('D:/d/repos/empty/folder');
    const found: string[] = [];
    await prove(box, undefined, { onOnlyCopy: (hostPath) => found.push(hostPath) });
    expect(found.sort()).toEqual(alike.map((name) => box.at(`D:/d/repos/${name}`)).sort());
    for (const name of ['node_modules/p', 'node_modules/p/i.js', 'target/a', 'NUL'])
      expect((await prove(box, `D:/d/repos/${name}`)).spare).toBe(true);
  });

  test('a repository inside it is judged for itself, and its git dir is named once', async () => {
    const box = sandbox();
    box.write('C:/tmp/cache/CACHEDIR.TAG', CACHE_TAG);
    box.git('C:/tmp/cache', 'init', 'clone');
    commitFile(box, 'C:/tmp/cache/clone', 'a.txt');
    expect(await prove(box, 'C:/tmp')).toMatchObject({
      spare: false,
      risks: { 'unpushed-commits': 1 },
      onlyCopies: { paths: ['C:\\tmp\\cache\\clone\\a.txt', 'C:\\tmp\\cache\\clone\\.git'] },
    });
  });
});

describe('a worktree', () => {
  test("is spare while its parent's commits hold every file", async () => {
    const box = incident();
    expect(await prove(box, 'D:/d/wt')).toEqual({
      spare: true,
      risks: {},
      doubts: [],
      onlyCopies: { files: 0, bytes: 0, paths: [] },
    });
    box.write(`${TREE}/.env`, 'KEY=1');
    const { onlyCopies, risks } = await prove(box, 'D:/d/wt');
    expect(describeOnlyCopies(onlyCopies)).toBe('No second copy was found of 1 file (5 B): D:\\d\\wt\\a\\.env');
    expect(risks).toEqual({ ignored: 1 });
  });

  test('vouches for a part of it that is looked at alone', async () => {
    const box = incident();
    box.write(`${TREE}/lib/new.txt`, 'new');
    expect(await onlyCopiesIn(box, `${TREE}/lib`)).toEqual(['D:\\d\\wt\\a\\lib\\new.txt']);
    expect(await onlyCopiesIn(box, `${TREE}/a.txt`)).toEqual([]);
  });

  test('is not spare when only its reflog holds work', async () => {
    const box = incident();
    box.git(TREE, 'checkout', '--detach');
    commitFile(box, TREE, 'forgotten.txt');
    box.git(TREE, 'checkout', 'feature');
    expect(await prove(box, TREE)).toMatchObject({
      spare: false,
      onlyCopies: { files: 0 },
      risks: { 'unreachable-commits': 1 },
    });
  });

  test.each(['parked', 'orphaned'])('is proven in a quarantine when it is %s', async (state) => {
    const box = incident();
    const head = box.git(TREE, 'rev-parse', 'HEAD');
    const [hostPath, gitfile] = ['1-a', '2-gitfile'].map((slot) => box.at(`D:/.drive-litter/run/${slot}`));
    const [commonDir, gitDir] = [box.at(`${PARENT}/.git`), box.at(`${PARENT}/.git/drive-litter/run-1`)];
    for (const folder of ['D:/.drive-litter/run', `${PARENT}/.git/drive-litter`]) box.mkdir(folder);
    renameSync(box.at(`${TREE}/.git`), gitfile);
    renameSync(box.at(TREE), hostPath);
    renameSync(box.at(ADMIN), gitDir);
    box.git(PARENT, 'branch', '-f', 'feature', commitFile(box, PARENT, 'moved-on.txt'));
    const parked = state === 'parked' ? { gitDir, commonDir, head } : undefined;
    const extra = { hostPath, stowed: [{ hostPath, formerHostPath: box.at(TREE), gitfile, parked }] };

    expect((await prove(box, TREE, extra)).spare).toBe(true);
    box.write('D:/.drive-litter/run/1-a/late.txt', 'late');
    expect(await prove(box, TREE, extra)).toMatchObject({
      risks: { untracked: 1 },
      onlyCopies: { paths: ['D:\\d\\wt\\a\\late.txt'] },
    });
  });
});

test('a clone that was quarantined with its own worktree is judged where it lies', async () => {
  const box = sandbox();
  makeRepository(box, 'C:/tmp/clone');
  box.git('C:/tmp/clone', 'worktree', 'add', box.at('C:/tmp/wt'));
  box.write('C:/tmp/wt/.env', 'x');
  box.mkdir('C:/.drive-litter/run');
  const hostPath = box.at('C:/.drive-litter/run/1-tmp');
  renameSync(box.at('C:/tmp'), hostPath);
  const proof = await prove(box, 'C:/tmp', { hostPath, formerHostPath: box.at('C:/tmp') });
  expect(proof).toMatchObject({ doubts: [], risks: { ignored: 1 } });
});

test('a folder that cannot be read is a doubt', async () => {
  const box = sandbox();
  box.mkdir('D:/d/repos/shut');
  const readdirSync = (folder, options) => {
    if (folder.endsWith('shut')) throw new Error('EACCES: permission denied');
    return diskReader.readdirSync(folder, options);
  };
  const { machine } = await openScanner(box);
  const proof = await prove(box, undefined, {}, { machine: { ...machine, files: { ...diskReader, readdirSync } } });
  expect(proof).toMatchObject({
    spare: false,
    doubts: ['D:\\d\\repos\\shut could not be read: permission denied (EACCES)'],
  });
});

test.skipIf(process.platform !== 'linux')(
  'a name that is not valid Unicode is a doubt, even beside its look-alike',
  async () => {
    const box = sandbox();
    box.write('D:/d/repos/\ufffd');
    writeFileSync(Buffer.concat([Buffer.from(`${box.at('D:/d/repos')}/`), Buffer.from([0xff])]), 'only copy');
    expect(await prove(box)).toMatchObject({ spare: false, doubts: [expect.stringContaining('not valid Unicode')] });
  },
);
