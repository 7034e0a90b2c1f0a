// Whether a copy, or its original, has changed since the copy was made. A receipt is the digest of the tree as it was.
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { indexEntries } from '../git/files.ts';
import { isDotGit } from '../host/dot-git.ts';
import { entryAt, exists, namesIn } from '../host/file-system.ts';
import { GitError } from '../host/git.ts';
import { digestOf, haveSameContent } from './digest.ts';
import type { RunHost } from './run-host.ts';
import { DRAFT_SUFFIX } from './safe-files.ts';

const RELINKED_IN_GIT_DIR = new Set(['gitdir', 'locked', 'config', 'config.worktree']);

function isGitDir({ disk }: RunHost, folder: string): boolean {
  return exists(disk, join(folder, 'HEAD'));
}

/** The files that later steps of the same run rewrite, which are not the user's changes. Stored receipts rely on it. */
function isRelinked(host: RunHost, folder: string, name: string): boolean {
  const finalName = name.endsWith(DRAFT_SUFFIX) ? name.slice(0, -DRAFT_SUFFIX.length) : name;
  return isDotGit(finalName) || (RELINKED_IN_GIT_DIR.has(finalName) && isGitDir(host, folder));
}

export function receiptFor(host: RunHost, tree: string): Promise<string> {
  return digestOf(host, tree, (folder, name) => isRelinked(host, folder, name));
}

export async function matchesReceipt(host: RunHost, tree: string, receipt: string): Promise<boolean> {
  return (await receiptFor(host, tree)) === host.disk.readFileSync(receipt, 'utf8');
}

interface Allowances {
  /** The run's own changes to pointers have not been taken back. */
  relinked?: boolean;
  /** Parts of the copy have been withdrawn, so the original may hold more. */
  partial?: boolean;
  /** Host paths in the copy that are not compared. */
  except?: ReadonlySet<string>;
}

/** Compares two trees entry by entry. An index that git has only refreshed, as `git status` does, is no change. */
export async function isSameAsOriginal(
  host: RunHost,
  copy: string,
  original: string,
  allowed: Allowances,
): Promise<boolean> {
  const { disk } = host;
  if (allowed.except?.has(copy)) return true;
  if (!entryAt(disk, copy)?.isDirectory() || !entryAt(disk, original)?.isDirectory())
    return (await haveSameContent(host, copy, original)) || (await isRefreshedIndex(host, copy, original));

  const isIgnored = (name: string): boolean =>
    (isSharedIndex(host, copy, name) || (allowed.relinked === true && isPointer(host, copy, name))) &&
    [copy, original].every((folder) => entryAt(disk, join(folder, name))?.isFile() ?? true);
  for (const name of new Set([...namesIn(disk, copy), ...(allowed.partial ? [] : namesIn(disk, original))])) {
    if (!isIgnored(name) && !(await isSameAsOriginal(host, join(copy, name), join(original, name), allowed)))
      return false;
  }
  return true;
}

function isPointer(host: RunHost, folder: string, name: string): boolean {
  const isAlternates = name.startsWith('alternates') && basename(folder) === 'info';
  return isAlternates ? isGitDir(host, dirname(dirname(folder))) : isRelinked(host, folder, name);
}

/** Its entries are compared as part of the index. */
function isSharedIndex(host: RunHost, folder: string, name: string): boolean {
  return name.startsWith('sharedindex.') && isGitDir(host, folder);
}

async function isRefreshedIndex(host: RunHost, ...files: [string, string]): Promise<boolean> {
  const isIndex = (file: string): boolean =>
    basename(file) === 'index' && entryAt(host.disk, file)?.isFile() === true && isGitDir(host, dirname(file));
  if (!files.every(isIndex)) return false;
  try {
    const [left, right] = await Promise.all(files.map((file) => indexEntries(host.git, dirname(file))));
    return isDeepStrictEqual(left, right);
  } catch (error) {
    if (error instanceof GitError) return false;
    throw error;
  }
}
