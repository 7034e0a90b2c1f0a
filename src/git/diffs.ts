// What differs between two commits, for many pairs in one git process.
import { createHash, type Hash } from 'node:crypto';
import { dirname } from 'node:path';
import type { Git } from '../host/git.ts';
import { inGitDir } from './calls.ts';

export interface CommitPair {
  from: string;
  to: string;
}

export interface TreeDiff extends CommitPair {
  /** The paths that differ, as one string. */
  paths: string;
  /** For each of them: its new mode, its new blob and the path. */
  results: string[];
}

/** Hands each line of each diff to the record that `begin` made for that diff. */
async function readDiffs<Pair extends CommitPair, Record>(
  git: Git,
  gitDir: string,
  format: readonly string[],
  pairs: readonly Pair[],
  begin: (pair: Pair) => Record,
  take: (record: Record, line: string) => void,
): Promise<Record[]> {
  const records: Record[] = [];
  if (pairs.length === 0) return records;
  await git(['diff-tree', '--stdin', '--always', '-r', '--no-renames', '--no-ext-diff', '--no-textconv', ...format], {
    ...inGitDir(gitDir),
    encoding: 'latin1',
    input: pairs.map(({ from, to }) => `${to} ${from}\n`).join(''),
    onLine(line) {
      const [next, current] = [pairs[records.length], records.at(-1)];
      if (line === next?.to) records.push(begin(next));
      else if (current) take(current, line);
    },
  });
  return records;
}

export function readChanges(git: Git, gitDir: string, pairs: readonly CommitPair[]): Promise<TreeDiff[]> {
  const begin = (pair: CommitPair): TreeDiff => ({ ...pair, paths: '', results: [] });
  return readDiffs(git, gitDir, ['--raw', '--no-abbrev'], pairs, begin, (change, line) => {
    const [, mode, blob, path] = /^:\d+ (\d+) \w+ (\w+) \w+\t(.*)$/s.exec(line) ?? [];
    if (!path) return;
    change.paths += `${path}\n`;
    change.results.push(`${mode} ${blob} ${path}`);
  });
}

/** Equal for two changes that add and remove the same lines of the same files, wherever in the files those are. */
export async function readPatchIds(
  git: Git,
  gitDir: string,
  changes: readonly TreeDiff[],
): Promise<Map<TreeDiff, string>> {
  const begin = (change: TreeDiff): [TreeDiff, Hash] => [change, createHash('sha1')];
  let blobs = '';
  const hashes = await readDiffs(
    git,
    gitDir,
    ['--patch', '--unified=0', '--full-index'],
    changes,
    begin,
    ([, hash], line) => {
      if (line.startsWith('index ')) blobs = line;
      // A binary file has no lines, so its blobs stand for them.
      else if (!line.startsWith('@@')) hash.update(`${line.startsWith('Binary files ') ? blobs : line}\n`, 'latin1');
    },
  );
  return new Map(hashes.map(([change, hash]) => [change, hash.digest('hex')]));
}

/** The lines of the diff between two files anywhere, from its first hunk on. None if they are not text. */
export async function hunksBetween(git: Git, files: readonly string[]): Promise<string[]> {
  const options = ['--no-index', '--no-ext-diff', '--no-textconv', '--no-color', '--ignore-cr-at-eol'];
  // Started outside any repository, git reads no repository's config or attributes, which can name programs.
  const output = await git(['diff', ...options, '--', ...files], { cwd: dirname(process.execPath), alsoAccept: 1 });
  const lines = output.replace(/\r?\n$/, '').split(/\r?\n/);
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  return firstHunk < 0 ? [] : lines.slice(firstHunk);
}
