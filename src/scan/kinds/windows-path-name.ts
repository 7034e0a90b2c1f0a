import { normalizeOnDrive } from '../../paths/windows-path.ts';
import { type KindDefinition, stray } from './detector.ts';

const EVIDENCE = 'its one name is a whole Windows path, which a Linux program took for a relative one';

/** `C:\Users\me\x` or `\\server\share` as one name, and the folder `C:` that `C:/Users/me/x` starts with. */
export const windowsPathName: KindDefinition = {
  label: 'Windows path as a name',
  inProject: () => (entry) => {
    // Windows shows the backslashes of a name that WSL made as U+F05C.
    const [start, letter] = /^(?:([a-z]):(?:\\|$)|[\\\uf05c]{2}[^\\\uf05c]+[\\\uf05c])/i.exec(entry.name) ?? [];
    if (!start) return undefined;
    if (!letter) return stray('high', EVIDENCE);
    return { ...stray('high', EVIDENCE), intendedPath: normalizeOnDrive(letter, entry.name.slice(2)) };
  },
  origin: () => ({ by: 'path', typedAs: /\b[a-z]:[/\\]|\\\\/i }),
};
