// What `clean --safe` may take when nobody reads its output.
import { existsSync, statSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MOST_PIECES } from '../../src/selection/cutter.ts';
import { carryOut, planOf } from '../support/choices.ts';
import { DONE, only, openCore } from '../support/core.ts';
import { ADMIN, addWorktree, CACHE_TAG, commitFile, incident, TREE } from '../support/incident.ts';
import { nest } from '../support/nest.ts';
import { sandbox } from '../support/sandbox.ts';

const DAY_MS = 86_400_000;
const APPLY = ['--apply', '--yes'];
const safely = (...paths: string[]) => [{ action: 'clean', paths, safe: true } as const];
const takenBy = async (box, choices) => (await planOf(box, choices)).plan.items.map(({ path }) => path);

function writeTwice(box, route: string, content = route) {
  return [box.write(`D:/${route}`, content), box.write(`D:/d/${route}`, content)];
}

describe('beside an only copy', () => {
  const NEEDS_NO_COPY = {
    '__init__.py': '',
    'data/.gitkeep': '',
    '__pycache__/a.cpython-312.pyc': 'compiled',
    'cache/CACHEDIR.TAG': CACHE_TAG,
    'node_modules/.package-lock.json': '{}',
    'debug.log': 'called disposable',
  };

  function packageInLitter() {
    const box = sandbox();
    box.config({ disposable: ['*.log'] });
    box.write('D:/d/pkg/src/only.py', 'only here');
    box.mkdir('D:/d/pkg/empty');
    for (const [name, content] of Object.entries(NEEDS_NO_COPY)) box.write(`D:/d/pkg/${name}`, content);
    box.write('D:/d/pkg/tests/__init__.py');
    for (const name of ['pkg/tests/test_a.py', 'pkg/README', 'pkg/docs/a.md']) writeTwice(box, name);
    writeTwice(box, 'pkg/docs/.gitkeep', '');
    return box;
  }

  test.each([[[]], [['D:/d']], [['D:/d/pkg']], [['D:/d/pkg/*']]])('%j takes only what has a twin', async (paths) => {
    expect(await takenBy(packageInLitter(), safely(...paths))).toEqual(['D:\\d\\pkg\\README', 'D:\\d\\pkg\\docs']);
  });

  test('the package is whole after a clean, a rescue and a purge', async () => {
    const box = packageInLitter();
    const core = await openCore(box);
    await core.carryOut(await core.plan(safely()));
    await core.rescue(['D:/d']);
    await core.purgeSafely();
    const names = [...Object.keys(NEEDS_NO_COPY), 'src/only.py', 'tests/__init__.py', 'empty'];
    expect(names.filter((name) => !existsSync(box.at(`D:/pkg/${name}`)))).toEqual([]);
  });

  test('the same files go once nothing beside them is an only copy', async () => {
    const box = packageInLitter();
    writeTwice(box, 'pkg/src/only.py');
    writeTwice(box, 'pkg/package.json');
    expect(await takenBy(box, safely())).toEqual(['D:\\d']);
    expect(await takenBy(box, safely('D:/d/pkg/__*'))).toHaveLength(2);
  });

  test("a sink's children that a pattern picks are judged each by itself", async () => {
    const box = sandbox();
    box.write('C:/tmp/build-1/CACHEDIR.TAG', CACHE_TAG);
    box.write('C:/tmp/notes', 'only here');
    expect(await takenBy(box, safely('C:/tmp/*'))).toEqual(['C:\\tmp\\build-1']);
  });

  test('a worktree that a process works in stays', async () => {
    const box = incident();
    box.write('D:/d/notes', 'only here');
    box.daysLater(2);
    const findHolders = () => Promise.resolve(() => [{ pid: 7, name: 'node' }]);
    const { items, refusals } = await (await openCore(box, { findHolders } as never)).plan(safely());
    expect([items, refusals.at(-1)?.reason]).toEqual([[], expect.stringContaining('in use')]);
  });
});

describe('a backup of D:\\photos at E:\\d\\photos', () => {
  const LONG_AGO = new Date('2020-05-01T12:00:00.500Z');

  function backup(date: (original: string, copy: string) => void, route = '2020/05/01/a.jpg') {
    const box = sandbox('cde');
    date(box.write(`D:/photos/${route}`, 'photo'), box.write(`E:/d/photos/${route}`, 'photo'));
    return box;
  }
  const dated = (path: string, time = LONG_AGO) => utimesSync(path, time, time);
  const keepingTimes = (...both: string[]) => both.map((path) => dated(path));

  test.each<[string, (original: string, copy: string) => unknown]>([
    ["keep their twins' times", keepingTimes],
    ["keep their twins' times", (original, copy) => [dated(original), dated(copy, new Date('2020-05-01T12:00:02Z'))]],
    ['are older than their own creation', (_, copy) => dated(copy)],
  ])('whose files %s is low confidence, and the scheduled jobs leave it', async (sign, date) => {
    const box = backup(date);
    const core = await openCore(box);
    expect((await core.scan()).findings).toMatchObject([
      { confidence: 'low', evidence: [expect.anything(), expect.stringContaining(sign)] },
    ]);
    expect(await core.carryOut(await core.plan(safely()))).toEqual(only('refused', 'low confidence'));
    expect([await core.purge(false), existsSync(box.at('E:/d/photos/2020/05/01/a.jpg'))]).toEqual([[], true]);
  });

  test("is left even where a scan's sample does not reach", async () => {
    const box = backup(keepingTimes, `${'deep/'.repeat(60)}a.jpg`);
    expect((await planOf(box, safely())).plan).toMatchObject({
      items: [],
      refusals: only('refused', 'low confidence'),
    });
  });

  test('goes when it is named', async () => {
    expect(await takenBy(backup(keepingTimes), safely('E:/d'))).toEqual(['E:\\d']);
  });

  test('files that a program wrote to both places are litter', async () => {
    expect(
      await takenBy(
        backup(() => undefined),
        safely(),
      ),
    ).toEqual(['E:\\d']);
  });
});

describe('a checkout that was not named', () => {
  test.each([[[]], [['D:/d']], [['D:/d/wt/*']]])('stays for a day under --safe %j', async (paths) => {
    const box = incident();
    expect((await planOf(box, safely(...paths))).plan.refusals).toEqual(only('refused', 'less than a day'));
    box.daysLater(1.01);
    expect(await takenBy(box, safely(...paths))).toHaveLength(1);
  });

  test('stays for a bare clean, and goes at once by its own name', async () => {
    const box = incident();
    expect(await (await openCore(box)).clean([])).toEqual(only('refused', 'less than a day'));
    expect((await carryOut(box, safely(TREE))).done).toEqual(['D:\\d\\wt\\a']);
  });

  test('does not hold up an idle one beside it', async () => {
    const box = incident();
    addWorktree(box, 'D:/d/wt/b');
    box.daysLater(2);
    utimesSync(box.at(`${ADMIN}/index`), new Date(), new Date());
    expect(await takenBy(box, safely())).toEqual(['D:\\d\\wt\\b']);
  });
});

describe('age', () => {
  const olderThan30Days = (path: string) => [{ action: 'clean', paths: [path], olderThanMs: 30 * DAY_MS } as const];

  test('counts from the creation of a file that was unpacked with an old date', async (context) => {
    const box = sandbox();
    const file = box.write('C:/tmp/unpacked/a', 'a');
    for (const path of [file, box.at('C:/tmp/unpacked')]) utimesSync(path, new Date(0), new Date(0));
    if (statSync(file).birthtimeMs === 0) context.skip('this file system records no creation time');
    expect(await takenBy(box, olderThan30Days('C:/tmp'))).toEqual([]);
    box.daysLater(31);
    expect(await takenBy(box, olderThan30Days('C:/tmp'))).toEqual(['C:\\tmp\\unpacked']);
  });

  const touch = (name: string) => (box) => utimesSync(box.at(name), new Date(), new Date());
  test.each<[string, (box) => unknown]>([
    ['a change to a file', touch(`${TREE}/a.txt`)],
    ['HEAD', touch(`${ADMIN}/HEAD`)],
    ['the index', touch(`${ADMIN}/index`)],
    [
      'the reflog',
      (box) => {
        box.env.GIT_COMMITTER_DATE = new Date().toISOString();
        commitFile(box, TREE, 'new.txt');
        // There the file's own time counts, which git has taken from the real clock.
        if (box.env.GIT_DEFAULT_REF_FORMAT === 'reftable') touch(`${ADMIN}/reftable/tables.list`)(box);
      },
    ],
  ])("counts from a worktree's last activity in %s", async (_, act) => {
    const box = incident();
    box.daysLater(31);
    expect(await takenBy(box, olderThan30Days(TREE))).toHaveLength(1);
    act(box);
    expect(await takenBy(box, olderThan30Days(TREE))).toEqual([]);
  });
});

test('an ignored only copy keeps its folder from being spare', () => {
  const box = sandbox();
  writeTwice(box, 'app/a');
  box.write('D:/d/app/keep/thesis', 'only here');
  box.config({ ignore: ['D:/d/app/keep'] });
  expect(box.run(['scan', 'D:/d']).stdout).not.toContain('Everything in it has a second copy');
  expect(box.run(['scan', 'D:/d', '--json']).json().children).toMatchObject([{ path: 'D:\\d\\app', spare: false }]);
});

test('only copies strewn among many twins make a short plan of the largest pieces', async () => {
  const box = sandbox();
  for (let folder = 0; folder < 110; folder++) {
    box.write(`D:/d/app/${folder}/only`, 'only here');
    for (let file = 0; file < 10; file++) writeTwice(box, `app/${folder}/${file}`, file === 0 ? 'x' : 'larger');
  }
  const { plan, text } = await planOf(box, safely());
  expect(plan.items).toHaveLength(MOST_PIECES);
  expect(plan.items.filter(({ bytes }) => bytes > 1)).toHaveLength(990);
  expect(plan.refusals).toMatchObject([{ path: 'D:\\d', onlyCopies: { files: 110 } }]);
  expect(text).toContain('leaves 100 for later runs');
  expect(text.split('\n').length).toBeLessThan(10);
});

// Elsewhere than on Windows, no path reaches 5,000 folders down, so the deepest cannot be read.
test.each([1500, 5000])('%d nested folders give a short verdict and no raw error', (depth) => {
  const box = sandbox();
  writeTwice(box, 'app/spare');
  const cleanUp = nest(box.at('D:/d/app'), depth);
  // The layer looks at every folder above a path in each call, which at this depth takes minutes.
  const { status, stdout, stderr } = box.run(['clean', '--safe', ...APPLY], { withoutWindowsFs: true });
  cleanUp();
  expect([status, stderr, existsSync(box.at('D:/d/app/spare'))]).toEqual([1, '', false]);
  expect(stdout).toMatch(/^Left D:\\d\\app\\n.*(second copy|could not be read)/m);
  expect(stdout.length).toBeLessThan(1500);
});

describe('a sink that this machine lacks', () => {
  test.each(['D:/tmp', 'D:/tmp/build-*', 'Q:/tmp', 'D:/q', 'C:/tmp/none-*'])(
    '%s does not stop the rest',
    async (path) => {
      const box = sandbox();
      box.write('C:/tmp/empty');
      const core = await openCore(box);
      const made = await core.plan(safely(path, 'C:/tmp'));
      expect([await core.carryOut(made), made.notes]).toEqual([DONE, [expect.stringContaining('on this machine')]]);
    },
  );

  test('is exit 0, while a mistyped path, or one without --safe, is still exit 2', () => {
    const box = sandbox();
    const runs = [['D:/tmp', '--safe'], ['D:/tpm', '--safe'], ['D:/tmp']];
    expect(runs.map((args) => box.run(['clean', ...args, ...APPLY]).status)).toEqual([0, 2, 2]);
  });

  test('is not said of one that is ignored', async () => {
    const box = sandbox();
    for (const path of ['C:/tmp/x', 'D:/tmp/x']) box.write(path);
    box.config({ ignore: ['D:/tmp'] });
    const { plan } = await planOf(box, safely('D:/tmp', 'C:/tmp'));
    expect(plan).toMatchObject({ items: [{ path: 'C:\\tmp' }], notes: [], refusals: [{ path: 'D:\\tmp' }] });
  });
});

test('paths that are left together say that the reason holds for each', () => {
  const box = incident();
  for (const name of ['b', 'c', 'd', 'e']) addWorktree(box, `D:/d/wt/${name}`, '--detach');
  expect(box.run(['clean', '--safe', 'D:/d/wt/*']).stdout).toMatch(
    /^Left .* more in D:\\d, each for the same reason: it has been idle for less than a day/m,
  );
});
