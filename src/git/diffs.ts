// What differs between two commits, for many pairs in one git process.
import { createHash, type Hash } from 'node:crypto';
import { dirname } from 'node:path';
import type { Git } from '../host/git.ts';
import { inGitDir } from './calls.ts';

export interface CommitPair {
  from: string;
  to: string;
}

/** What became of one file. Each side is a mode and a blob, and all zeros where there is no file. */
export interface FileEdit {
  /** As git prints it, so in quotes if it is unusual. */
  path: string;
  before: string;
  after: string;
}

export interface TreeDiff extends CommitPair {
  edits: Map<string, FileEdit>;
}

/** `at` and `newAt` count the lines that come before it, in the old file and in the new. */
export interface Hunk {
  at: number;
  newAt: number;
  removed: number;
  added: number;
}

/** One file's hunks, and a hash each of all the lines that they remove and add. A binary file has no hunks. */
export interface Patch {
  hunks: Hunk[];
  removed: string;
  added: string;
}

/** Hands each line of each diff to the function that `begin` made for that diff. */
async function readDiffs(
  git: Git,
  gitDir: string,
  options: readonly string[],
  pairs: readonly CommitPair[],
  begin: (pair: CommitPair) => (line: string) => void,
): Promise<void> {
  if (pairs.length === 0) return;
  let begun = 0;
  let take: ((line: string) => void) | undefined;
  await git(['diff-tree', '--stdin', '--always', '-r', '--no-renames', '--no-ext-diff', '--no-textconv', ...options], {
    ...inGitDir(gitDir),
    config: ['core.quotePath=true'],
    encoding: 'latin1',
    input: pairs.map(({ from, to }) => `${to} ${from}\n`).join(''),
    onLine(line) {
      const next = pairs[begun];
      if (line !== next?.to) return take?.(line);
      take = begin(next);
      begun++;
    },
  });
}

export async function readChanges(git: Git, gitDir: string, pairs: readonly CommitPair[]): Promise<TreeDiff[]> {
  const changes: TreeDiff[] = [];
  await readDiffs(git, gitDir, ['--raw', '--no-abbrev'], pairs, (pair) => {
    const edits = new Map<string, FileEdit>();
    changes.push({ ...pair, edits });
    return (line) => {
      const [, oldMode, mode, oldBlob, blob, path] = /^:(\d+) (\d+) (\w+) (\w+) \w+\t(.*)$/s.exec(line) ?? [];
      if (path) edits.set(path, { path, before: `${oldMode} ${oldBlob}`, after: `${mode} ${blob}` });
    };
  });
  return changes;
}

/** Windows allows a command line of 32,767 characters. */
const MAX_PATHSPEC_LENGTH = 16_000;

/** For each pair, the patch of each of these files that differs. */
export async function readPatches(
  git: Git,
  gitDir: string,
  pairs: readonly CommitPair[],
  paths: ReadonlySet<string>,
): Promise<Map<string, Patch>[]> {
  // Naming the files only spares git work, so they are left out where that would be awkward.
  const names = [...paths].map((path) => `:(literal)${path}`);
  const pathspecs =
    names.join(' ').length > MAX_PATHSPEC_LENGTH || names.some((name) => name.includes('"')) ? [] : names;
  const diffs: Map<string, { hunks: Hunk[]; '-': Hash; '+': Hash }>[] = [];
  await readDiffs(git, gitDir, ['--patch', '--unified=0', '--', ...pathspecs], pairs, () => {
    const files: (typeof diffs)[number] = new Map();
    diffs.push(files);
    let file: ReturnType<typeof files.get>;
    return (line) => {
      const [sign] = line;
      if (line.startsWith('diff --git ')) {
        const path = pathInHeader(line.slice('diff --git '.length));
        file = paths.has(path) ? { hunks: [], '-': createHash('sha1'), '+': createHash('sha1') } : undefined;
        if (file) files.set(path, file);
      } else if (sign === '@') file?.hunks.push(hunkOf(line));
      else if (file?.hunks.length && (sign === '-' || sign === '+')) file[sign].update(`${line.slice(1)}\n`, 'latin1');
    };
  });
  return diffs.map((files) => {
    const patches = new Map<string, Patch>();
    for (const [path, file] of files)
      patches.set(path, { hunks: file.hunks, removed: file['-'].digest('hex'), added: file['+'].digest('hex') });
    return patches;
  });
}

/** With renames off, the two halves of `a/PATH b/PATH` are equally long. */
function pathInHeader(names: string): string {
  return names.slice((names.length + 1) / 2).replace('b/', '');
}

function hunkOf(header: string): Hunk {
  const [, start, removed = '1', newStart, added = '1'] = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(header) ?? [];
  // A side with no lines names the line before it.
  const linesBefore = (first: string | undefined, count: string): number => Number(first) - (count === '0' ? 0 : 1);
  return {
    at: linesBefore(start, removed),
    newAt: linesBefore(newStart, added),
    removed: Number(removed),
    added: Number(added),
  };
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
