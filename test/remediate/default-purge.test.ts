// What `purge --apply --yes` takes and leaves, with no other flag.
import { existsSync, linkSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DONE, keptFor, openCore } from '../support/core.ts';
import { ADMIN, CACHE_TAG, commitFile, incident, PARENT, TREE } from '../support/incident.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { gitState } from '../support/snapshot.ts';

const PURGE = ['purge', '--older-than', '0s', '--apply', '--yes'];

test('the only copy of a file stays, with exit 1, until --discard-work', () => {
  const box = sandbox();
  box.write('D:/d/thesis.docx', 'three years');
  expect(box.run(['clean', 'D:/d', '--apply', '--yes']).stdout).toMatch(
    /free its 11 B: drive-litter purge \S+ --apply/,
  );

  const kept = box.run(PURGE);
  expect([kept.status, kept.stdout]).toEqual([1, expect.stringMatching(/thesis\.docx[^]*--discard-work/)]);
  expect(box.run([...PURGE, '--json']).json()).toMatchObject({
    freedBytes: 0,
    items: [{ path: 'D:\\d', outcome: 'refused', onlyCopies: 1, onlyCopyPaths: ['D:\\d\\thesis.docx'] }],
  });
  expect(box.run([...PURGE, '--discard-work', '--json']).json()).toMatchObject({ freedBytes: 11 });
  expect(existsSync(box.at('D:/.drive-litter'))).toBe(false);
});

test.each(['clean', 'purge'])('the plan of %s --older-than gives its cut-off', (command) => {
  const box = sandbox();
  const plan = (...flags) => box.run([command, '--older-than', '30d', ...flags]);
  const cutOff = new Date(plan('--json').json().cutOff);
  expect(Math.round((Date.now() - cutOff.getTime()) / 86_400_000)).toBe(30);
  expect(plan().stdout).toMatch(/older than \d{4}-\d\d-\d\d /);
});

test('a finished worktree goes, with a copied .env, an install and disposable names', async () => {
  const box = incident();
  box.config({ disposable: ['dist/'] });
  commitFile(box, TREE, '.gitignore', '.env\nnode_modules/\ndist/\n');
  commitFile(box, TREE, 'package.json', '{}');
  box.git(PARENT, 'merge', 'feature');
  for (const checkout of [PARENT, TREE]) box.write(`${checkout}/.env`, 'KEY=1');
  for (const name of ['node_modules/x/index.js', 'node_modules/.package-lock.json', 'dist/app.js'])
    box.write(`${TREE}/${name}`, name);
  box.write(`${TREE}/target/CACHEDIR.TAG`, CACHE_TAG);
  const core = await openCore(box);
  await core.clean([TREE]);
  expect([await core.purge(false), core.runs()]).toEqual([DONE, []]);
});

function withOutputBehindFilter(box: Sandbox) {
  box.git(PARENT, 'config', 'filter.strip.clean', 'git stripspace --strip-comments');
  commitFile(box, TREE, '.gitattributes', '*.ipynb filter=strip\n');
  commitFile(box, TREE, 'run.ipynb', 'train()\n# accuracy 0.93, after nine hours\n');
  expect(box.git(TREE, 'status', '--porcelain')).toBe('');
}

function withOwnConfig(box: Sandbox) {
  box.git(PARENT, 'config', 'extensions.worktreeConfig', 'true');
  box.git(TREE, 'config', '--worktree', 'user.email', 'lane@example.com');
}

test.each<[string, (box: Sandbox) => unknown, string]>([
  ["a notebook's output behind a clean filter", withOutputBehindFilter, `${TREE}/run.ipynb`],
  ['its config.worktree', withOwnConfig, `${ADMIN}/config.worktree`],
  ["a person's notes in its admin dir", (box) => box.write(`${ADMIN}/plans/todo`, 'notes'), `${ADMIN}/plans/todo`],
])('a worktree stays for %s, and comes back with it', async (_, make, file) => {
  const box = incident();
  make(box);
  const before = [gitState(box, TREE), readFileSync(box.at(file))];
  const core = await openCore(box);
  await core.clean([TREE]);
  expect([await core.purge(false), await core.undo()]).toEqual([keptFor(file), DONE]);
  expect([gitState(box, TREE), readFileSync(box.at(file))]).toEqual(before);
});

test("a sparse checkout's settings need no copy, unlike patterns that a person wrote", async () => {
  const [cone, patterns] = [incident(), incident()];
  cone.git(TREE, 'sparse-checkout', 'set', '--cone', '--sparse-index', 'lib');
  patterns.git(TREE, 'sparse-checkout', 'set', '--no-cone', '*.txt');
  const purged = async (box: Sandbox) => {
    const core = await openCore(box);
    await core.clean([TREE]);
    return core.purge(false);
  };
  expect([await purged(cone), await purged(patterns)]).toEqual([DONE, keptFor(`${ADMIN}/info/sparse-checkout`)]);
});

test("a config.worktree that equals the main checkout's is spare", async () => {
  const box = incident();
  withOwnConfig(box);
  box.write(`${PARENT}/.git/config.worktree`, readFileSync(box.at(`${ADMIN}/config.worktree`)));
  const core = await openCore(box);
  expect([await core.clean([TREE]), await core.purge(false)]).toEqual([DONE, DONE]);
});

test('a hard-linked file is freed once, and not while another link keeps it', () => {
  const box = sandbox();
  for (const name of ['a', 'b']) box.mkdir(`C:/tmp/${name}`);
  linkSync(box.write('C:/tmp/a/shared', 'x'.repeat(10)), box.at('C:/tmp/b/shared'));
  linkSync(box.write('C:/store/package', 'x'.repeat(500)), box.at('C:/tmp/a/package'));
  box.run(['clean', 'C:/tmp/*', '--apply', '--yes']);
  expect(box.run([...PURGE, '--discard-work']).stdout).toContain('Freed 10 B.');
});
