import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const APPLY = ['--apply', '--yes'];

test('a pattern is only planned until --apply, and then hides what it matches', () => {
  const box = sandbox();
  box.write('C:/tmp/_bazel_me/out');
  const { path, items } = box.run(['ignore', '/c/tmp/_bazel_*', '--json']).json();
  expect(items).toEqual([{ pattern: 'C:/tmp/_bazel_*', change: 'add', outcome: 'planned' }]);
  expect(existsSync(path)).toBe(false);

  box.run(['ignore', '/c/tmp/_bazel_*', ...APPLY]);
  expect(box.run(['scan']).status).toBe(0);
  expect(box.run(['ignore']).stdout).toBe('C:/tmp/_bazel_*\n');
});

test.each(['utf8', 'utf16le'])('adding and removing keeps the comments and line ends of a %s file', (encoding) => {
  const box = sandbox();
  const before = '\ufeff{\r\n  // Mine\r\n  "ignore": [\r\n    "D:\\\\keep" // Spark\r\n  ]\r\n}\r\n';
  const path = box.config(Buffer.from(before, encoding));

  const { items } = box.run(['ignore', 'd:/KEEP/', 'cache', ...APPLY, '--json'], { cwd: box.at('C:/') }).json();
  expect(items.map(({ outcome }) => outcome)).toEqual(['unchanged', 'done']);
  expect(readFileSync(path, encoding)).toBe(before.replace('" // Spark', '", // Spark\r\n    "C:/cache"'));
  box.run(['ignore', '--remove', 'C:\\Cache', ...APPLY]);
  expect(readFileSync(path, encoding)).toBe(before);
});

test.each([
  ['{"ignore": [}', 'C:/tmp', /line 1 is not valid JSON/],
  ['{"ignore": [], "ignore": []}', 'C:/tmp', /given twice/],
  ['{}', 'C:tmp', /no slash after its drive/],
])('%s with %s is refused, and the file is kept', (content, pattern, message) => {
  const box = sandbox();
  const path = box.config(content);
  const { status, stderr } = box.run(['ignore', pattern, ...APPLY]);
  expect([status, stderr, readFileSync(path, 'utf8')]).toEqual([2, expect.stringMatching(message), content]);
});

test('a disposable name lets purge delete what it matches, until it is removed', () => {
  const box = sandbox();
  box.write('C:/tmp/app/dist/a.js', 'built');
  box.run(['clean', 'C:/tmp', ...APPLY]);
  const purge = () => box.run(['purge', '--older-than', '0s']).status;

  box.run(['ignore', '--disposable', 'dist\\', '.\\out\\', ...APPLY]);
  expect([box.run(['ignore', '--disposable']).stdout, purge()]).toEqual(['dist/\n./out/\n', 0]);
  box.run(['ignore', '--disposable', '--remove', 'DIST/', ...APPLY]);
  expect(purge()).toBe(1);
});

test('a config that would lose an entry stops a clean, and leaves the folder', () => {
  const box = sandbox();
  const file = box.write('C:/tmp/caf\u00e9/x');
  box.config(Buffer.from('{"ignore": ["C:/tmp/caf\u00e9"]}', 'latin1'));
  const { status, stderr } = box.run(['clean', 'C:/tmp', ...APPLY]);
  expect([status, stderr, existsSync(file)]).toEqual([2, expect.stringContaining('legacy code page'), true]);
});
