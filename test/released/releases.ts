// `.ci/steps/45-released.sh` builds each released commit in a folder of that name under RELEASED_BUILDS.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { incident, KINDS_OF_WORK, PARENT } from '../support/incident.ts';
import { preloading } from '../support/sandbox.ts';
import { pruneAndCollect } from '../support/snapshot.ts';

export const APPLY = ['--apply', '--yes'];

export const RELEASES = readFileSync('.ci/released-commits', 'utf8')
  .trim()
  .split('\n')
  .map((commit) => ({
    name: commit.slice(0, 7),
    /** Without the Windows layer, under which the first release cannot finish. */
    released: (box, args, env = {}) =>
      box.run(args, {
        command: join(process.env.RELEASED_BUILDS, commit, 'dist/drive-litter.cjs'),
        withoutWindowsFs: true,
        env: { NODE_OPTIONS: preloading(resolve('test/support/faults.cjs')), ...env },
      }),
  }));

export function withWork(tree) {
  const box = incident(tree);
  KINDS_OF_WORK['a detached commit'].make(box, tree);
  KINDS_OF_WORK['a staged file that was edited again'].make(box, tree);
  for (const folder of [tree.slice(0, 4), 'D:']) box.write(`${folder}/wt/duplicate.txt`, 'same');
  box.write('C:/tmp/notes.txt', 'notes');
  box.write(`${PARENT}/data;C/dump.sql`, 'rows');
  pruneAndCollect(box);
  return box;
}
