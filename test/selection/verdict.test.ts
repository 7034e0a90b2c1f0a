// Every reason against every filter, in one table.
import { describe, expect, test } from 'vitest';
import { DAY_MS, FILTERS, inWords, mayGo, reasonsToKeep } from '../../src/selection/verdict.ts';

const now = Date.parse('2026-03-01T12:00:00Z');
const ago = (days: number) => new Date(now - days * DAY_MS).toISOString();
const PLACE = { path: 'D:\\d\\a', hostPath: '/d/d/a' };
const INNER = { path: 'D:\\d\\a\\inner', hostPath: '/d/d/a/inner' };

const checkout = (changes = {}) => ({ ...PLACE, state: 'registered', merged: true, riskCounts: {}, ...changes });
const proof = ({ files = 0, ...changes } = {} as never) => ({
  onlyCopies: { files, bytes: files, paths: [] },
  risks: {},
  doubts: [],
  ...changes,
});
const holding = (...repositories: object[]) => ({ repositories });

/** A finished worktree in a phantom, which every filter lets go. */
const item = (changes = {}): never =>
  ({ ...PLACE, confidence: 'high', activeAt: ago(2), proof: proof(), ...holding(checkout()), ...changes }) as never;

const LOSING = 'spare safe ticked removable purge';

/** A reason, what gives rise to it, and the filters that heed it. */
const TABLE: [string, object, string][] = [
  ['blocked', { blockers: [{ reason: 'it is locked' }] }, 'named clean safe ticked removable purge'],
  ['leftover', { leftover: { kind: 'empty' }, repositories: [] }, 'removable'],
  ['default-branch', holding(checkout({ isDefaultBranch: true })), 'removable'],
  ['unmerged', holding(checkout({ merged: false })), 'removable'],
  ['unmerged', holding(checkout({ merged: null })), 'removable'],
  ['low-confidence', { confidence: 'low' }, 'litter clean safe ticked'],
  ['foreign-drive', { foreignDrive: 'remote' }, 'litter clean safe'],
  ['needs-review', holding(checkout({ state: 'repository' })), 'clean safe'],
  ['nested-checkout', holding(checkout(), checkout(INNER)), 'removable'],
  ['only-copy', { proof: proof({ files: 1 }) }, LOSING],
  ['git-work', { proof: proof({ risks: { 'unreachable-commits': 1 } }) }, `${LOSING} clean`],
  ['needed', { neededBecause: ['a clone borrows from it'] }, LOSING],
  ['unread', { unreadable: [{ path: INNER.path, reason: 'denied' }] }, LOSING],
  ['unread', { proof: proof({ doubts: ['git could not be asked'] }) }, LOSING],
  ['ignored', { ignored: [INNER.path] }, LOSING],
  ['owned', { owner: 'Spark' }, 'safe ticked'],
  ['owned', { owned: [{ name: 'hive', owner: 'Spark' }], named: 'itself' }, 'safe ticked'],
  ['in-use', { holders: [{ pid: 7, name: 'node' }] }, 'clean safe ticked removable'],
  ['recent', { activeAt: ago(0.99) }, 'old clean safe ticked removable'],
  ['unproven', { proof: undefined }, LOSING],
];

const filters = Object.keys(FILTERS) as (keyof typeof FILTERS)[];
const reasonsOf = (changes: object, filter = 'safe', olderThanMs?: number) =>
  reasonsToKeep(item(changes), filter as never, { now, olderThanMs }).map(({ name }) => name);

test('with no reason, every filter lets it go', () => {
  expect(filters.filter((filter) => !mayGo(item(), filter, { now }))).toEqual([]);
});

test.each(TABLE)('%s, from %j, counts for: %s', (reason, changes, heeding) => {
  const expected = filters.map((filter) => [filter, heeding.split(' ').includes(filter) ? [reason] : []]);
  expect(filters.map((filter) => [filter, reasonsOf(changes, filter)])).toEqual(expected);
});

test('the table has every reason that a filter heeds', () => {
  expect(new Set(TABLE.map(([reason]) => reason))).toEqual(new Set(Object.values(FILTERS).flat()));
});

describe('naming', () => {
  test.each<[string, object, boolean]>([
    ['low-confidence', { confidence: 'low' }, true],
    ['foreign-drive', { foreignDrive: 'removable' }, true],
    ['needs-review', holding(checkout({ state: 'repository' })), true],
    ['owned', { owner: 'Spark' }, false],
    ['recent', { activeAt: ago(0) }, false],
  ])('lifts %s', (reason, changes, isLiftedFromAbove) => {
    expect(reasonsOf({ ...changes, named: 'itself' })).toEqual([]);
    expect(reasonsOf({ ...changes, named: 'above' })).toEqual(isLiftedFromAbove ? [] : [reason]);
  });

  test('a folder does not lift the idle day of a checkout in it', () => {
    expect(reasonsOf({ activeAt: ago(0), named: 'itself', ...holding(checkout(INNER)) })).toEqual(['recent']);
  });
});

test('plain files and stale entries need not be idle, unless an age is given', () => {
  for (const kind of [holding(), holding(checkout({ state: 'stale' }))]) {
    const young = { activeAt: ago(0.5), ...kind };
    expect([reasonsOf(young), reasonsOf(young, 'safe', DAY_MS)]).toEqual([[], ['recent']]);
  }
  expect(reasonsOf({ activeAt: ago(0.5) }, 'safe', DAY_MS / 4)).toEqual([]);
  expect(reasonsOf({ activeAt: ago(1) })).toEqual([]);
});

test('an untracked file is work until it is proven to have a second copy', () => {
  const risks = { untracked: 1, ignored: 1 };
  expect([
    reasonsOf({ proof: undefined, ...holding(checkout({ riskCounts: risks })) }),
    reasonsOf({ proof: proof({ risks, files: 1 }) }),
    reasonsOf({ proof: proof({ risks, doubts: ['unsure'] }) }),
    reasonsOf({ proof: proof({ risks }) }),
  ]).toEqual([['git-work'], ['only-copy', 'git-work'], ['git-work', 'unread'], []]);
});

test.each(['unknown', 'parent-unreachable'])('what git cannot say of a checkout (%s) is not nothing', (state) => {
  expect(reasonsOf(holding(checkout({ state })), 'spare')).toEqual(['unread']);
});

test('the words say each thing once', () => {
  const changes = { blockers: [{ reason: 'it is ignored' }], ignored: [PLACE.path], proof: proof({ files: 2 }) };
  expect(inWords(reasonsToKeep(item(changes), 'safe', { now }))).toBe(
    'it is ignored, and no second copy was found of 2 files',
  );
});
