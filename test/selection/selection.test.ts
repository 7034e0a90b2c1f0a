// The selection and the kinds, on memfs.
import { describe, expect, test } from 'vitest';
import { contentsOf } from '../../src/selection/contents.ts';
import { Selection } from '../../src/selection/selection.ts';
import { cutAroundOnlyCopies } from '../../src/selection/spare-pieces.ts';
import { mayGo, reasonsToKeep } from '../../src/selection/verdict.ts';
import { at, inMemory } from '../support/in-memory.ts';

const MACHINE = {
  'D:/app/twin': 'twice',
  'D:/d/app/twin': 'twice',
  'D:/d/app/only': 'only here',
  'D:/d/app/__init__.py': '',
  'C:/tmp/build-1/x': '1',
  'C:/tmp/build-2/x': '2',
  'C:/tmp/hive/x': 'x',
  'C:/Users/me/nul': 'output',
  'C:/Users/me/notes': 'mine',
};

const select = async (contents: Record<string, string> = MACHINE, scope = {}) =>
  new Selection(await inMemory(contents), scope);
const named = async (selection: Selection, ...paths: string[]) => selection.items(await selection.named(paths));
const pathsOf = (items: readonly { path: string }[]) => items.map(({ path }) => path.replaceAll('\\', '/'));

test('all() is every finding at a root, and none counts as named', async () => {
  const selection = await select();
  expect(await selection.items(await selection.all())).toMatchObject([
    { path: 'C:\\tmp', files: 3, confidence: 'low', named: undefined, owned: [{ name: 'hive' }] },
    { path: 'D:\\d', files: 3, confidence: 'high', named: undefined },
  ]);
});

test.each([
  [['/d/D/APP'], ['D:/d/app'], 'itself'],
  [['D:/d/app/only', 'D:\\d', 'D:/d'], ['D:/d'], 'itself'],
  [['C:/tmp/build-*'], ['C:/tmp/build-1', 'C:/tmp/build-2'], 'above'],
  [['nul'], ['C:/Users/me/nul'], 'itself'],
  [['n*'], ['C:/Users/me/nul'], 'above'],
])('%j names %j', async (paths, expected, how) => {
  const items = await named(await select(), ...paths);
  expect([pathsOf(items), new Set(items.map((item) => item.named))]).toEqual([expected, new Set([how])]);
});

test.each([
  ['notes', 'not a finding'],
  ['D:/app', 'not a finding'],
  ['D:/d/missing', 'does not exist'],
  ['C:/tmp/none-*', 'matches no finding'],
])('%s names nothing', async (path, message) => {
  await expect(named(await select(), path)).rejects.toThrow(message);
});

test('childrenOf() passes through a folder that holds only one folder, and knows an owner', async () => {
  const selection = await select();
  const childrenOf = async (path: string) =>
    selection.items(await selection.childrenOf((await named(selection, path))[0]));
  expect(pathsOf(await childrenOf('D:/d'))).toEqual(['D:/d/app/__init__.py', 'D:/d/app/only', 'D:/d/app/twin']);
  expect((await childrenOf('C:/tmp')).map(({ owner }) => owner)).toEqual([undefined, undefined, 'Spark']);
});

test('an item, its entry in a listing and its piece get the same verdict', async () => {
  const selection = await select();
  const spare = (items) => pathsOf(items.filter((item) => mayGo(item, 'spare'))).sort();
  const [{ entries }] = await contentsOf(selection.scanner, await named(selection, 'D:/d/app'));
  const alone = await selection.proven(await named(selection, 'D:/d/app/*'));
  expect([spare(entries), spare(alone)]).toEqual(Array(2).fill(['D:/d/app/__init__.py', 'D:/d/app/twin']));

  const { pieces } = await cutAroundOnlyCopies(selection, await named(selection, 'D:/d'));
  expect(pieces.map((piece) => reasonsToKeep(piece, 'safe')[0]?.name)).toEqual(['needed', 'only-copy', undefined]);
});

test('litter does not vouch for litter', async () => {
  const selection = await select({ 'C:/d/d/x': 'same', 'D:/d/x': 'same' });
  const [item] = await selection.proven(await named(selection, 'C:/d/d/x'));
  expect(item.proof.onlyCopies.files).toBe(1);
});

describe('kinds', () => {
  async function kindsOf(path: string, scope = {}) {
    const selection = await select({ 'D:/repos/': '', [path]: 'x' }, scope);
    return (await selection.all()).parts.map(({ part }) => `${part.kind} ${part.confidence}`).join();
  }

  test.each([
    ['C:/d/repos/x', 'drive-letter high'],
    ['C:/D/repos/x', 'drive-letter low'],
    ['C:/d/other/x', 'drive-letter low'],
    ['C:/cygdrive/d/repos/x', 'mount-prefix high'],
    ['D:/tmp/x', 'temp-sink low'],
    ['C:/dev/null', 'null-device low'],
    ['C:/var/log/x', 'posix-root low'],
    ['C:/q/repos/x', ''],
    ['C:/dev/site/x', ''],
  ])('%s at a root is %j', async (path, expected) => {
    expect(await kindsOf(path)).toBe(expected);
  });

  test.each([
    ['nul', 'reserved-name high'],
    ['aux.c', 'reserved-name low'],
    ['$null', 'null-redirect high'],
    ['=2.0.0', 'version-redirect high'],
    ['bash.exe.stackdump', 'stackdump high'],
    ['a.png\uf03aZone.Identifier', 'zone-identifier high'],
    ['D\uf03areposnew/x', 'flattened-path high'],
    ['data;C/x', 'path-list high'],
    ['%APPDATA%/x', 'unexpanded-variable high'],
    ['{a,b}/', 'unexpanded-braces high'],
    ['-p/', 'literal-option high'],
    ['null.ts', ''],
    ['node_modules/nul', ''],
  ])('%s in a project is %j', async (name, expected) => {
    const project = { path: 'C:\\Users\\me', hostPath: at('C:/Users/me') };
    expect(await kindsOf(`C:/Users/me/${name}`, { project })).toBe(expected);
  });
});
