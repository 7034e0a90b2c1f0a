import { join } from 'node:path';
import { hashFiles, indexEntries } from '../git/files.ts';
import { resolveRef } from '../git/refs.ts';
import { entryAt, exists, type FileReader, namesIn } from '../host/file-system.ts';
import type { GitCall } from '../host/git.ts';
import { isUneditedLfsFile } from './lfs-files.ts';
import type { GitHost } from './private-refs.ts';
import { withoutFolder } from './submodules.ts';

export interface SubmoduleHost extends GitHost {
  /** The git dirs of those that are judged for themselves, by their folders. In a quarantine no gitfile shows them. */
  submodules?: ReadonlyMap<string, string | undefined>;
}

export type TreeCall = GitCall & { gitDir: string; workTree: string };

/**
 * The paths of what `git status` hides: edits to files that are marked skip-worktree or assume-unchanged, and files in the
 * folder of a submodule that is not checked out.
 */
export async function hiddenEdits(host: SubmoduleHost, call: TreeCall, head: string | null): Promise<string[]> {
  const { files, git } = host;
  if (head && isPlainIndex(files, call.gitDir, head.length / 2)) return [];

  const entries = await indexEntries(git, call.gitDir, call.workTree);
  const filledSubmodules: string[] = [];
  for (const { mode, id, path } of entries) {
    if (mode !== '160000' || !holdsLooseFiles(files, join(call.workTree, path))) continue;
    const gitDir = host.submodules?.get(join(call.workTree, path));
    if (!gitDir || (await resolveRef(withoutFolder(git), gitDir, 'HEAD')) !== id) filledSubmodules.push(path);
  }
  const marked = entries.flatMap(({ tag, mode, id, path }) => {
    const stats = /[a-zS]/.test(tag) && mode !== '160000' && entryAt(files, join(call.workTree, path));
    return stats ? [{ id, path, hashable: stats.isFile() && !/^"|[\r\n]/.test(path) }] : [];
  });
  const hashable = marked.filter((entry) => entry.hashable);
  const hashes = await hashFiles(
    git,
    call,
    hashable.map(({ path }) => path),
  );
  const unchanged = new Set(
    hashable.filter(({ id, path }, index) => id === hashes[index] || isUneditedLfsFile(files, call, path, id)),
  );
  return [...marked.flatMap((entry) => (unchanged.has(entry) ? [] : entry.path)), ...filledSubmodules];
}

function holdsLooseFiles(files: FileReader, hostPath: string): boolean {
  const stats = entryAt(files, hostPath);
  if (!stats?.isDirectory()) return stats !== undefined;
  return namesIn(files, hostPath).length > 0 && !exists(files, join(hostPath, '.git'));
}

const INDEX_HEADER_BYTES = 12;
const ENTRY_STAT_BYTES = 40;
const ENTRY_MODE_AT = 24;
const SUBMODULE_MODE = 0o160000;
const ASSUME_UNCHANGED_OR_EXTENDED = 0xc000;

/**
 * True only for an unsplit version 2 index with no marked entry and no submodule. That is most indexes, and seeing
 * it here halves the git processes that a scan starts.
 */
function isPlainIndex(files: FileReader, gitDir: string, hashBytes: number): boolean {
  const names = namesIn(files, gitDir);
  if (!names.includes('index') || names.some((name) => name.startsWith('sharedindex.'))) return false;
  const index = files.readFileSync(join(gitDir, 'index'));
  if (index.toString('latin1', 0, 8) !== 'DIRC\0\0\0\x02') return false;

  let start = INDEX_HEADER_BYTES;
  for (let remaining = index.readUInt32BE(8); remaining > 0; remaining--) {
    const flagsAt = start + ENTRY_STAT_BYTES + hashBytes;
    const nameEnd = index.indexOf(0, flagsAt + 2);
    if (nameEnd < 0 || index.readUInt16BE(flagsAt) & ASSUME_UNCHANGED_OR_EXTENDED) return false;
    if (index.readUInt32BE(start + ENTRY_MODE_AT) === SUBMODULE_MODE) return false;
    start += (nameEnd - start + 8) & ~7;
  }
  return true;
}
