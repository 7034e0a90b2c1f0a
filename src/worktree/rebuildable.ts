// What a tool can make again, so that losing it loses no work.
import { basename, dirname, join, posix } from 'node:path';
import { entryAt, type FileReader, namesIn } from '../host/file-system.ts';

const VENV_NAME = /^\.?(v|virtual)?env[\d.]*$/i;
const VENV_ENTRY = /^(bin|scripts|lib|lib64|include|share|etc|pyvenv\.cfg|cachedir\.tag|\.gitignore|\.lock)$/i;
const LFS_HOOK = /(^|[/\\])dev[/\\]null[/\\](post-checkout|post-commit|post-merge|pre-push)$/i;

type HasFile = (name: string) => boolean;

/** A folder's own name, and those in it. */
export type FolderDescriber = () => { name: string; names: string[] };

export function filesOf(files: FileReader, folder: string): HasFile {
  return (name) => entryAt(files, join(folder, name))?.isFile() ?? false;
}

/** Whether a folder's name shows that it can be rebuilt, given the files that lie beside it. */
export function hasRebuildableName(name: string, isBeside: HasFile): boolean {
  return name === '__pycache__' || (name.toLowerCase() === 'node_modules' && isBeside('package.json'));
}

/** Whether the tool that made a folder has marked it as its own. */
export function hasRebuildableMarker(isInside: HasFile, describe: FolderDescriber): boolean {
  if (!isInside('pyvenv.cfg')) return isInside('CACHEDIR.TAG');
  // `python -m venv .` leaves its marker among a person's own files.
  const { name, names } = describe();
  return VENV_NAME.test(name) || names.every((entry) => VENV_ENTRY.test(entry));
}

/** Also true of a link that is named like such a folder, as when worktrees share one `node_modules`. */
export function isRebuildableFolder(files: FileReader, folder: string): boolean {
  if (hasRebuildableName(basename(folder), filesOf(files, dirname(folder)))) return !entryAt(files, folder)?.isFile();
  if (!entryAt(files, folder)?.isDirectory()) return false;
  return hasRebuildableMarker(filesOf(files, folder), () => ({
    name: basename(folder),
    names: namesIn(files, folder),
  }));
}

/** For the paths that git gives inside a checkout. A marker at the checkout's own top does not count. */
export function rebuildableTest(files: FileReader, workTree: string): (path: string) => boolean {
  const answers = new Map([['.', false]]);
  function isInRebuildable(path: string): boolean {
    const answer =
      answers.get(path) ?? (isInRebuildable(posix.dirname(path)) || isRebuildableFolder(files, join(workTree, path)));
    answers.set(path, answer);
    return answer;
  }
  return (path) => {
    const isFolder = path.endsWith('/') || posix.basename(path) === 'node_modules';
    return isLfsHook(path) || isInRebuildable(isFolder ? path.replace(/\/$/, '') : posix.dirname(path));
  };
}

/** One of the hooks that git-lfs installs when `core.hooksPath` is `/dev/null`. */
export function isLfsHook(path: string): boolean {
  return LFS_HOOK.test(path);
}
