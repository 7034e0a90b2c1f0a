import { join } from 'node:path';
import { entryAt, type FileReader, namesIn } from '../host/file-system.ts';
import { type GitCall, recordsOf } from '../host/git.ts';
import type { GitHost } from './private-refs.ts';

export type TreeCall = GitCall & { gitDir: string; workTree: string };

/** Counts the edited files that `git status` hides because they are marked skip-worktree or assume-unchanged. */
export async function countHiddenEdits({ files, git }: GitHost, call: TreeCall, head: string | null): Promise<number> {
  if (head && isPlainIndex(files, call.gitDir, head.length / 2)) return 0;

  const marked = recordsOf(await git(['ls-files', '-v', '--stage', '-z'], call), '\0').flatMap((record) => {
    const [, id, path] = /^[a-zS] \d+ (\w+) \d\t(.*)$/s.exec(record) ?? [];
    const stats = path ? entryAt(files, join(call.workTree, path)) : undefined;
    return stats && path ? [{ id, path, hashable: stats.isFile() && !/^"|[\r\n]/.test(path) }] : [];
  });
  const hashable = marked.filter((entry) => entry.hashable);
  const input = hashable.map(({ path }) => `${path}\n`).join('');
  const hashes = input ? recordsOf(await git(['hash-object', '--stdin-paths'], { ...call, input })) : [];
  return marked.length - hashable.filter(({ id }, index) => id === hashes[index]).length;
}

const INDEX_HEADER_BYTES = 12;
const ENTRY_STAT_BYTES = 40;
const ASSUME_UNCHANGED_OR_EXTENDED = 0xc000;

/**
 * True only for an unsplit version 2 index in which no entry is marked. That is nearly every index, and seeing it
 * here halves the git processes that a scan starts.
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
    start += (nameEnd - start + 8) & ~7;
  }
  return true;
}
