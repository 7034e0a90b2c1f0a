import { childOf } from '../../paths/drive-map.ts';
import { holdsNoFile } from '../walk.ts';
import { type KindDefinition, stray } from './detector.ts';

/** The empty folder `-p`. */
export const literalOption: KindDefinition = {
  label: 'option taken for a name',
  inProject: ({ files }) => ({
    names: /^-(?:p|pv|vp|-parents)$/,
    only: 'folders',
    judge: ({ name }, folder) =>
      holdsNoFile(files, childOf(folder(), name))
        ? stray('high', `cmd's mkdir has no options, so mkdir ${name} makes a folder of that name`)
        : undefined,
  }),
  origin: () => ({ by: 'path' }),
};
