import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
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
