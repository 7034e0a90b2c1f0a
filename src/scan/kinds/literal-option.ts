import { childOf } from '../../paths/drive-map.ts';
import { holdsNoFile } from '../walk.ts';
import { type KindDefinition, stray } from './detector.ts';

/** The empty folder `-p`. */
export const literalOption: KindDefinition = {
  label: 'option taken for a name',
  inProject:
    ({ files }) =>
    (entry, folder) =>
      entry.isDirectory() &&
      /^-(?:p|pv|vp|-parents)$/.test(entry.name) &&
      holdsNoFile(files, childOf(folder(), entry.name))
        ? stray('high', `cmd's mkdir has no options, so mkdir ${entry.name} makes a folder of that name`)
        : undefined,
  origin: () => ({ by: 'path' }),
};
