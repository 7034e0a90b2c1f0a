import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '../../src/host/errors.ts';
import { CACHE_TAG, commitFile, incident, PARENT, TREE } from '../support/incident.ts';
import { saveDrives } from '../support/recovery.ts';
import { sampleOf } from '../support/sampling.ts';
import { sandbox } from '../support/sandbox.ts';
import { snapshot } from '../support/snapshot.ts';
import { openCore } from '../support/core.ts';

// Few names and few contents, so that the two trees often collide.
const names = fc.constantFrom('a', 'b', 'd', 'é 世', "$it's", '~', '-rf');
const { folder } = fc.letrec((tie) => ({
  entry: fc.oneof({ maxDepth: 3 }, fc.constantFrom('', 'one', 'two', 'link'), tie('folder')),
  folder: fc.dictionary(names, tie('entry'), { maxKeys: 4 }),
}));

function plant(path: string, entry, linkTarget: string) {
  if (entry === 'link') symlinkSync(linkTarget, path, 'junction');
  else if (typeof entry === 'string') writeFileSync(path, entry);
  else {
    mkdirSync(path, { recursive: true });
    for (const [name, child] of Object.entries(entry)) plant(join(path, name), child, linkTarget);
  }
}

test('whatever the trees, nothing is overwritten or lost, and undo restores both drives', async () => {
  const verbs = fc.constantFrom('clean', 'rescue');
  const property = fc.asyncProperty(
    folder,
    folder,
    fc.constantFrom('C:/d', 'D:/d'),
    verbs,
    async (litter, existing, phantom, verb) => {
      const box = sandbox();
      box.write('C:/outside/file', 'behind every link');
      plant(box.at(phantom), { top: litter, file: 'one' }, box.at('C:/outside'));
      plant(box.at('D:/top'), existing, box.at('C:/outside'));
      const [before, inPhantom] = [snapshot(box.mountRoot), snapshot(box.at(phantom))];
      const untouchable = snapshot(box.mountRoot, /^\/.\/d$/);
      const host = await openCore(box);

      expect((await host[verb]([phantom])).filter(({ outcome }) => outcome === 'failed')).toEqual([]);
      expect(snapshot(box.mountRoot)).toMatchObject(untouchable);
      if (verb === 'rescue') {
        const stayed = existsSync(box.at(phantom)) ? snapshot(box.at(phantom)) : {};
        expect({ ...snapshot(box.at('D:/')), ...stayed }).toMatchObject(inPhantom);
      }
      await host.undo();
      expect(snapshot(box.mountRoot)).toEqual(before);
    },
  );
  await fc.assert(property, { seed: 20261226, numRuns: sampleOf(80) });
});

/** The content of every file on the drives, the quarantine included. */
function contentsOn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? contentsOn(path) : entry.isFile() ? readFileSync(path, 'utf8') : [];
  });
}

test('whatever is cleaned, rescued, edited, undone and purged, no content is lost', async () => {
  // Each phantom's files were meant for the next folder, so one copy of a file can seem to vouch for another.
  const places = ['C:/d/d', 'C:/d', 'D:/d', 'D:'];
  const files = ['x/one', 'x/two', 'y/one'];
  const litterPath = fc
    .tuple(fc.constantFrom('C:/d', 'D:/d'), fc.constantFrom('', '/*', '/x', '/x/*', '/y/one'))
    .map((pieces) => pieces.join(''));
  const anyFile = fc.tuple(fc.constantFrom(...places), fc.constantFrom(...files)).map((pieces) => pieces.join('/'));
  const content = fc.constantFrom('red', 'green', 'blue', 'cyan', 'pink');
  const event = fc.oneof(
    { weight: 3, arbitrary: fc.record({ clean: litterPath }) },
    {
      weight: 2,
      arbitrary: fc.record({ rescue: litterPath, prefer: fc.constantFrom(undefined, 'litter', 'intended', 'newer') }),
    },
    { weight: 2, arbitrary: fc.record({ write: anyFile, content }) },
    fc.record({ remove: anyFile }),
    fc.record({ undo: fc.oneof(litterPath, anyFile) }),
    { weight: 2, arbitrary: fc.constant({ purge: true }) },
  );
  let purged = 0;

  const start = fc.array(fc.tuple(anyFile, content), { minLength: 8, maxLength: 14 });
  const property = fc.asyncProperty(
    start,
    fc.array(event, { minLength: 4, maxLength: 10 }),
    async (written, events) => {
      const box = sandbox();
      for (const [path, text] of written) box.write(path, text);
      const host = await openCore(box);
      const unlessAbsent = (error: unknown) => (error instanceof UserError ? [] : Promise.reject(error));

      for (const next of [...events, { purge: true }]) {
        if ('write' in next) box.write(next.write, next.content);
        else if ('remove' in next) rmSync(box.at(next.remove), { force: true });
        else {
          const before = contentsOn(box.mountRoot).filter((text) => /^[a-z]{3,5}$/.test(text));
          const outcomes = await ('clean' in next
            ? host.clean([next.clean])
            : 'rescue' in next
              ? host.rescue([next.rescue], { prefer: next.prefer })
              : 'undo' in next
                ? host.undo([next.undo])
                : host.purgeSafely()
          ).catch(unlessAbsent);
          expect(outcomes.filter(({ outcome }) => outcome === 'failed')).toEqual([]);
          expect(contentsOn(box.mountRoot)).toEqual(expect.arrayContaining(before));
          if ('purge' in next) purged += outcomes.filter(({ outcome }) => outcome === 'done').length;
        }
      }
    },
  );
  await fc.assert(property, { seed: 20261226, numRuns: sampleOf(120) });
  expect(purged).toBeGreaterThan(sampleOf(20));
});

const MINE = 'what a person wrote';

function venv(write) {
  write('venv/pyvenv.cfg', 'home = /usr/bin');
  write('venv/Lib/site-packages/x.py', 'built');
  write('venv/Lib/site-packages/x-1.dist-info/RECORD', 'x.py,,5\nx-1.dist-info/RECORD,,\n');
}

function install(write) {
  for (const name of ['x/index.js', '.package-lock.json']) write(`node_modules/${name}`, 'built');
}

const daysLater = (file) => utimesSync(file, new Date(), new Date(Date.now() + 3 * 86_400_000));

/** What a tree may hold. `before` writes into it and its intended folder; `after` does so once it is quarantined. */
const SPARE = {
  'an empty file': { before: (write) => write('pkg/__init__.py', '') },
  'a copied file': { before: (write, twin) => [write, twin].map((each) => each('.env', 'KEY=1')) },
  'a venv': { before: venv },
  'an install': { before: install },
  'a cache': { before: (write) => [write('target/CACHEDIR.TAG', CACHE_TAG), write('target/app.o', 'built')] },
  'compiled Python': { before: (write) => write('__pycache__/x.cpython-312.pyc', 'built') },
};

const NOT_SPARE = {
  'an only copy': { before: (write) => write('notes/idea.md', MINE) },
  'an edit': { before: (write) => write('a.txt', MINE) },
  'output behind a filter': { before: (write) => write('run.ipynb', `train()\n# ${MINE}\n`) },
  'a script in a venv': { before: (write) => [venv(write), write('venv/Scripts/mine.py', MINE)] },
  'data beside an empty tag': { before: (write) => [write('data/CACHEDIR.TAG', ''), write('data/rows', MINE)] },
  'an edit in an install': { before: (write) => [install(write), daysLater(write('node_modules/x/own.js', MINE))] },
  'a late write': { after: (write) => write('late.txt', MINE) },
  'a twin that was edited': {
    before: (write, twin) => [write, twin].map((each) => each('twice.txt', MINE)),
    after: (_, twin) => twin('twice.txt', 'edited'),
  },
};

test.each([
  ['a folder', 'D:/d/app', 'D:/app', 48],
  ['a worktree', TREE, PARENT, 12],
])('with no flag, purge takes %s exactly when it holds no only copy', async (_, tree, intended, numRuns) => {
  const box = incident();
  box.git(PARENT, 'config', 'filter.strip.clean', 'git stripspace --strip-comments');
  commitFile(box, TREE, '.gitattributes', '*.ipynb filter=strip\n');
  commitFile(box, TREE, 'run.ipynb', 'train()\n');
  box.mkdir('D:/d/app');
  const [host, restoreDrives] = [await openCore(box), saveDrives(box)];
  const writerIn = (folder) => (name, content) => box.write(`${folder}/${name}`, content);
  const outcomes = new Set();

  const holdings = fc.tuple(fc.subarray(Object.keys(SPARE)), fc.subarray(Object.keys(NOT_SPARE), { maxLength: 1 }));
  const property = fc.asyncProperty(holdings, async ([spare, own]) => {
    restoreDrives();
    const pieces = [...spare.map((name) => SPARE[name]), ...own.map((name) => NOT_SPARE[name])];
    for (const { before } of pieces) before?.(writerIn(tree), writerIn(intended));
    await host.clean([tree]);
    const [{ runId, parts }] = host.runs();
    const { slot } = parts[0].journal.items[0].steps.find(({ type }) => type === 'quarantine');
    for (const { after } of pieces) after?.(writerIn(`D:/.drive-litter/${runId}/${slot}`), writerIn(intended));

    const [{ outcome }] = await host.purge(false);
    expect(outcome).toBe(own.length > 0 ? 'refused' : 'done');
    expect(contentsOn(box.mountRoot).some((text) => text.includes(MINE))).toBe(own.length > 0);
    outcomes.add(outcome);
  });
  const examples = Object.keys(NOT_SPARE).map((name) => [[Object.keys(SPARE), [name]]]);
  await fc.assert(property, { seed: 20261226, numRuns: sampleOf(numRuns) + examples.length, examples });
  expect(outcomes.size).toBe(2);
});
