import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '../../src/host/errors.ts';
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
  await fc.assert(property, { seed: 20261226, numRuns: 80 });
});

/** The content of every file on the drives, the quarantine included. */
function contentsOn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? contentsOn(path) : entry.isFile() ? readFileSync(path, 'utf8') : [];
  });
}

test('whatever is cleaned, rescued, edited, undone and purged with --safe, no content is lost', async () => {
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
  await fc.assert(property, { seed: 20261226, numRuns: 120 });
  expect(purged).toBeGreaterThan(20);
});
