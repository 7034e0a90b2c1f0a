// What a tool can make again, so that losing it loses no work.
import { basename, dirname, join } from 'node:path';
import { entryAt, type FileReader } from '../host/file-system.ts';

const MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg'];
const LFS_HOOK = /(^|[/\\])dev[/\\]null[/\\](post-checkout|post-commit|post-merge|pre-push)$/i;

type HasFile = (name: string) => boolean;

export function filesOf(files: FileReader, folder: string): HasFile {
  return (name) => entryAt(files, join(folder, name))?.isFile() ?? false;
}

/** Whether a folder's name shows that it can be rebuilt, given the files that lie beside it. */
export function hasRebuildableName(name: string, isBeside: HasFile): boolean {
  return name === '__pycache__' || (name.toLowerCase() === 'node_modules' && isBeside('package.json'));
}

/** Whether the tool that made a folder has marked it as its own. */
export function hasRebuildableMarker(isInside: HasFile): boolean {
  return MARKERS.some(isInside);
}

export function isRebuildableFolder(files: FileReader, folder: string): boolean {
  return (
    hasRebuildableName(basename(folder), filesOf(files, dirname(folder))) ||
    hasRebuildableMarker(filesOf(files, folder))
  );
}

/** One of the hooks that git-lfs installs when `core.hooksPath` is `/dev/null`. */
export function isLfsHook(path: string): boolean {
  return LFS_HOOK.test(path);
}
