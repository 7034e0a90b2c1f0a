import { readDrivePath } from '../../paths/spellings.ts';
import { type KindDefinition, stray } from './detector.ts';

const EVIDENCE = 'its one name is a whole Windows path, which a Linux program took for a relative one';

/** `C:\Users\me\x` or `\\server\share` as one name, and the folder `C:` that `C:/Users/me/x` starts with. */
export const windowsPathName: KindDefinition = {
  label: 'Windows path as a name',
  inProject: () => ({
    // Windows shows the backslashes of a name that WSL made as U+F05C.
    names: /^(?:[a-z]:(?:\\|$)|[\\\uf05c]{2}[^\\\uf05c]+[\\\uf05c])/i,
    judge: ({ name }) => ({ ...stray('high', EVIDENCE), intendedPath: readDrivePath(name)?.path ?? null }),
  }),
  origin: () => ({ by: 'path', typedAs: /\b[a-z]:[/\\]|\\\\/i }),
};
