// A checkout's index and files. Paths are as git gives them, with forward slashes.
import type { Git, GitCall } from '../host/git.ts';
import { asLines, inGitDir, recordsOf } from './calls.ts';

/** Those below the call's folder, from there. A file in conflict is listed for each side. */
export async function trackedFiles(git: Git, call: GitCall): Promise<string[]> {
  return recordsOf(await git(['ls-files', '-z'], call), '\0');
}

/** The tracked files that have a `filter` attribute, so that a commit may hold less than the file does. */
export async function filteredFiles(git: Git, call: GitCall): Promise<string[]> {
  return recordsOf(await git(['ls-files', '-z', '--', ':(exclude,attr:!filter)'], call), '\0');
}

/** Those that the next commit would add below the call's folder, from there. */
export async function addedFiles(git: Git, call: GitCall): Promise<string[]> {
  const options = ['--cached', '--name-only', '--relative', '--no-renames', '--no-ext-diff', '--diff-filter=A', '-z'];
  return recordsOf(await git(['diff', ...options], call), '\0');
}

export interface IndexEntry {
  /** `S` for skip-worktree, and lower case for assume-unchanged. */
  tag: string;
  mode: string;
  id: string;
  stage: string;
  path: string;
}

export async function indexEntries(git: Git, gitDir: string, workTree = gitDir): Promise<IndexEntry[]> {
  const output = await git(['ls-files', '-v', '--stage', '-z'], { cwd: workTree, gitDir, workTree });
  return recordsOf(output, '\0').map((record) => {
    const [, tag = '', mode = '', id = '', stage = '', path = ''] = /^(.) (\d+) (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
    return { tag, mode, id, stage, path };
  });
}

/** The id that each file would get. No path may start with a quote or hold a line end. */
export async function hashFiles(git: Git, call: GitCall, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  return recordsOf(await git(['hash-object', '--stdin-paths'], { ...call, input: asLines(paths) }));
}

// Looking inside a submodule would run git there with filters that we have not switched off.
const STATUS = [
  'status',
  '--porcelain=v2',
  '--branch',
  '-z',
  '--no-renames',
  '--no-ahead-behind',
  '--ignore-submodules=dirty',
];

/** Each matches a record of that kind up to its path. */
const STATUS_RECORDS = {
  modified: /^(1 .[^.]( \S+){6}|u( \S+){9}) /,
  staged: /^1 [^.].( \S+){6} /,
  untracked: /^\? /,
  ignored: /^! /,
} as const;

/** A file whose mode is as the index has it. */
const CONTENT_CHANGE = /^1 .M N\S+ \d+ (\d+) \1 \w+ (\w+) (.*)$/s;

export interface Status extends Record<keyof typeof STATUS_RECORDS, string[]> {
  head: string | null;
  /** The index's id for each modified file of which only the content differs. */
  indexIds: Map<string, string>;
}

/** The call's config must switch off the repository's filters. */
export async function readStatus(git: Git, call: GitCall): Promise<Status> {
  return parseStatus(await git([...STATUS, '--untracked-files=all', '--ignored=matching'], call));
}

/** For an entry whose folder is gone. */
export async function stagedFiles(git: Git, gitDir: string, config: readonly string[]): Promise<string[]> {
  const call = { ...inGitDir(gitDir), workTree: gitDir, config };
  return parseStatus(await git([...STATUS, '--untracked-files=no'], call)).staged;
}

function parseStatus(output: string): Status {
  const records = recordsOf(output, '\0');
  const paths = (kind: keyof typeof STATUS_RECORDS): string[] =>
    records.flatMap((record) => {
      const start = STATUS_RECORDS[kind].exec(record)?.[0];
      return start ? record.slice(start.length) : [];
    });
  return {
    head: /^# branch\.oid (\w+)$/.exec(records[0] ?? '')?.[1] ?? null,
    modified: paths('modified'),
    staged: paths('staged'),
    untracked: paths('untracked'),
    ignored: paths('ignored'),
    indexIds: new Map(
      records.flatMap((record) => {
        const [, , id, path] = CONTENT_CHANGE.exec(record) ?? [];
        return id && path ? [[path, id]] : [];
      }),
    ),
  };
}

/** The paths at which the index differs from a commit. Null stands for one with no files. */
export async function stagedSince(git: Git, gitDir: string, commit: string | null): Promise<string[]> {
  if (!commit) return (await indexEntries(git, gitDir)).map(({ path }) => path);
  const options = ['--cached', '--name-only', '--no-renames', '--ita-invisible-in-index', '-z'];
  return recordsOf(await git(['diff-index', ...options, commit, '--'], inGitDir(gitDir)), '\0');
}
