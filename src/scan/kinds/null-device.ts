import { basename } from 'node:path';
import { type FileReader, namesIn } from '../../host/file-system.ts';
import { childOf, type Place } from '../../paths/drive-map.ts';
import { sameName } from '../../paths/windows-path.ts';
import { type KindDefinition, type NameMatch, named, stray } from './detector.ts';

const LFS_HOOKS = new Set(['post-checkout', 'post-commit', 'post-merge', 'pre-push']);
const LFS_EVIDENCE = 'it holds only the hooks that git-lfs installs when core.hooksPath is /dev/null';

/** `dev\null`, from `/dev/null`. `C:\dev` is often a real folder of projects, and is never part of the finding. */
export const nullDevice: KindDefinition = {
  label: 'stand-in for /dev/null',
  atRoot: [
    {
      route: () => [named('dev'), named('null')],
      judge: (place, isFolder, { files }) => atRoot(files, place, isFolder),
    },
  ],
  inProject: ({ files }) => ({
    names: /^null$/i,
    only: 'folders',
    judge({ name }, folder) {
      const isHooksFolder =
        sameName(basename(folder().hostPath), 'dev') && holdsOnlyLfsHooks(files, childOf(folder(), name));
      return isHooksFolder ? { ...stray('high', LFS_EVIDENCE), isThrowaway: true, ownsParent: true } : undefined;
    },
  }),
  origin: () => ({ by: 'path', depth: 2 }),
};

function atRoot(files: FileReader, place: Place, isFolder: boolean): NameMatch | undefined {
  if (isFolder && !holdsOnlyLfsHooks(files, place)) return undefined;
  const evidence = isFolder ? LFS_EVIDENCE : 'Windows has no /dev/null, so output sent there became this file';
  return { ...stray('low', evidence), isThrowaway: true };
}

function holdsOnlyLfsHooks(files: FileReader, folder: Place): boolean {
  const names = namesIn(files, folder.hostPath);
  const isHook = (name: string): boolean =>
    LFS_HOOKS.has(name) && files.lstatSync(childOf(folder, name).hostPath).isFile();
  return names.length > 0 && names.every(isHook);
}
