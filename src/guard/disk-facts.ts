// What the rules ask of this machine's disks. A drive is touched only when one asks, since a lost network drive blocks.
import type { Dirent } from 'node:fs';
import { join, resolve } from 'node:path';
import { orNothing } from '../host/errors.ts';
import { exists, type FileReader } from '../host/file-system.ts';
import { type Disks, locate } from '../host/locate.ts';
import { decodeText } from '../host/text-file.ts';
import { ancestry, childOf, hostPathHolds, type Place, toWindowsPath } from '../paths/drive-map.ts';
import { onDrive, sameName, segmentsOf, type WindowsPath } from '../paths/windows-path.ts';
import { MAX_TEXT_BYTES } from '../shell/budget.ts';
import { isKnown } from '../shell/model.ts';
import { resolvePath } from '../shell/words.ts';
import { gitfileTarget, readPointerFile } from '../worktree/pointer-files.ts';
import { ASSUMED_DRIVES, type DiskFacts } from './context.ts';

/** Keep a hook quick on a huge tree, and on a command that names thousands of paths. */
const MOST_FOLDERS_PER_SEARCH = 5000;
const MOST_FOLDERS_PER_CALL = 20_000;
const MOST_PATHS_PER_QUESTION = 1000;
const MOST_LINKS = 100;
const DEEPEST_PATH = 32;

export function diskFacts(disks: Disks, hostCwd: string): DiskFacts {
  const { files } = disks;
  const hostPathOf = remembered((path) => (segmentsOf(path).length > DEEPEST_PATH ? undefined : locate(disks, path)));
  const statsOf = remembered((path) => files.statSync(hostPathOf(path) ?? '', { throwIfNoEntry: false }));
  const isMounted = remembered((letter) => files.statSync(locate(disks, onDrive(letter)) ?? '').isDirectory());
  const readText = remembered((hostPath) => {
    const stats = files.statSync(hostPath);
    return stats.isFile() && stats.size <= MAX_TEXT_BYTES ? decodeText(files.readFileSync(hostPath)) : undefined;
  });
  let foldersLeft = MOST_FOLDERS_PER_CALL;

  /** The folder of the first entry below `path` that `test` accepts. It goes level by level, and follows no link. */
  function search(path: WindowsPath, test: EntryTest, mostFolders = MOST_FOLDERS_PER_SEARCH): WindowsPath | undefined {
    const hostPath = hostPathOf(path);
    if (!hostPath || !files.lstatSync(hostPath).isDirectory()) return undefined;
    const queue: Place[] = [{ path, hostPath }];
    for (const folder of queue) {
      if (--foldersLeft < 0) return undefined;
      for (const entry of orNothing(() => files.readdirSync(folder.hostPath, { withFileTypes: true })) ?? []) {
        if (orNothing(() => test(entry, folder, hostPath))) return folder.path;
        const isSearched = entry.isDirectory() && entry.name !== '.git' && !folder.path.endsWith('node_modules');
        if (isSearched && queue.length < mostFolders) queue.push(childOf(folder, entry.name));
      }
    }
    return undefined;
  }

  const worktreeWithin = (mostFolders?: number): ((tree: WindowsPath) => WindowsPath | undefined) =>
    remembered((tree) => search(tree, isWorktreeGitfile(files), mostFolders));
  const [worktreeIn, worktreeNear] = [worktreeWithin(), worktreeWithin(100)];
  const linksOutOf = remembered((tree) => {
    const links: WindowsPath[] = [];
    search(
      tree,
      (entry, folder, top) =>
        leadsOut(files, entry, folder, top) && links.push(childOf(folder, entry.name).path) >= MOST_LINKS,
    );
    return links;
  });

  return {
    isMounted: (letter) => (disks.drives.length > 0 ? isMounted(letter) === true : ASSUMED_DRIVES.includes(letter)),
    isFolder: (path) => statsOf(path)?.isDirectory() ?? false,
    exists: (path) => statsOf(path) !== undefined,
    readScript(path, cwd) {
      // Opening a network path could block, or send credentials.
      if (!isKnown(path) || /^[/\\]{2}/.test(path)) return undefined;
      const onADrive = resolvePath('bash', path, cwd);
      return readText((onADrive && hostPathOf(onADrive)) ?? resolve(hostCwd, path));
    },
    worktreeIn: (tree, effort) => (effort === 'glance' ? worktreeNear : worktreeIn)(tree),
    cloneIn: remembered((tree) => search(tree, isGitFolder(files))),
    linksOutOf: (tree) => linksOutOf(tree) ?? [],
    checkoutAround: remembered((path) => {
      const hostPath = hostPathOf(path);
      const above = hostPath ? ancestry(hostPath).filter((folder) => folder !== hostPath) : [];
      const checkout = above.find((folder) => exists(files, join(folder, '.git')));
      return checkout && toWindowsPath(disks.drives, checkout);
    }),
  };
}

/** `top` is the host path where the search began. */
type EntryTest = (entry: Dirent, folder: Place, top: string) => boolean;

function isWorktreeGitfile(files: FileReader): EntryTest {
  return (entry, folder) =>
    sameName(entry.name, '.git') &&
    entry.isFile() &&
    /[/\\]worktrees[/\\][^/\\]+$/i.test(gitfileTarget(readPointerFile(files, join(folder.hostPath, entry.name)) ?? ''));
}

function isGitFolder(files: FileReader): EntryTest {
  return (entry, folder) =>
    sameName(entry.name, '.git') && entry.isDirectory() && exists(files, join(folder.hostPath, entry.name, 'HEAD'));
}

function leadsOut(files: FileReader, entry: Dirent, { hostPath }: Place, top: string): boolean {
  if (!entry.isSymbolicLink()) return false;
  // Node cannot read a link that WSL or Cygwin made, so that one may lead anywhere.
  const target = orNothing(() => files.readlinkSync(join(hostPath, entry.name)));
  return target === undefined || !hostPathHolds(top, resolve(hostPath, target));
}

function remembered<Fact>(read: (path: string) => Fact): (path: string) => Fact | undefined {
  const facts = new Map<string, Fact | undefined>();
  return (path) => {
    if (facts.has(path) || facts.size >= MOST_PATHS_PER_QUESTION) return facts.get(path);
    const fact = orNothing(() => read(path));
    facts.set(path, fact);
    return fact;
  };
}
