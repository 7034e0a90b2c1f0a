// Moving `D:\d\x` to `D:\x` changes both the path and the depth, so absolute and relative pointers each need rewriting.
import { basename, dirname, join, relative, sep } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { entryAt, exists, identityOf, targetIdentityOf } from '../../host/file-system.ts';
import { locate, readingsOf } from '../../host/locate.ts';
import { toWindowsPath } from '../../paths/drive-map.ts';
import { readDrivePath, spell } from '../../paths/spellings.ts';
import type { Machine } from '../../scan/machine.ts';
import { alternatesOf } from '../../worktree/alternates.ts';
import type { Repository } from '../../worktree/classify.ts';
import { gitfileTarget, pointerReadings, readPointerFile, withoutDotGit } from '../../worktree/pointer-files.ts';
import type { Step } from '../step.ts';
import { locationOf } from '../run-host.ts';
import { isStale } from './sequences.ts';

export interface Relocation {
  machine: Machine;
  /** Where a host path will be once every move has been made. */
  after: (hostPath: string) => string;
}

interface Move {
  from: string;
  to: string;
}

export function relocationBy(machine: Machine, moves: readonly Move[]): Relocation {
  const { files } = machine;
  // By identity, since git reports real paths and a drive may be reached through a link.
  const folders = moves.filter(({ from }) => entryAt(files, from)?.isDirectory());
  const destinations = new Map(folders.map(({ from, to }) => [identityOf(files, from), to]));
  const after = remembering((hostPath): string => {
    const destination = destinations.get(identityOf(files, hostPath));
    return (
      destination ?? (dirname(hostPath) === hostPath ? hostPath : join(after(dirname(hostPath)), basename(hostPath)))
    );
  });
  return { machine, after };
}

export function relinkSteps(relocation: Relocation, repository: Repository): Step[] {
  const { state, hostPath: tree, gitfile, gitDir } = repository;
  const { machine } = relocation;
  if (!gitDir || isStale(repository)) return [];
  const steps: Step[] = [];

  function relink(file: string, pattern: RegExp, rewrite: (line: string) => string): void {
    const lines = exists(machine.files, file) ? machine.files.readFileSync(file, 'utf8').split(/\r?\n/) : [];
    const before = lines.find((line) => pattern.test(line));
    if (before !== undefined) steps.push(...swapLine(relocation, file, before, rewrite(before)));
  }
  const replacing = (line: string, spelling: string, base: string, target: string): string =>
    line.replace(spelling, () => respell(relocation, spelling, base, target));

  if (state === 'registered' || state === 'locked') {
    const file = join(gitDir, 'gitdir');
    const spelling = withoutDotGit(readPointerFile(machine.files, file) ?? '');
    relink(file, /./, (line) => replacing(line, spelling, gitDir, tree));
  }
  if (gitfile) {
    const spelling = gitfileTarget(readPointerFile(machine.files, gitfile) ?? '');
    relink(gitfile, /./, (line) => replacing(line, spelling, tree, gitDir));
  }
  for (const config of state === 'copy' ? [] : ['config', 'config.worktree']) {
    relink(join(gitDir, config), /^\s*worktree\s*=/i, (line) => {
      const spelling = unquoted(line.replace(/^.*?=/, '').trim());
      if (!pointerReadings(machine, spelling, gitDir).some((reading) => isSame(machine, reading, tree))) return line;
      const moved = respell(relocation, spelling, gitDir, tree);
      return moved === spelling ? line : `\tworktree = ${quoted(moved)}`;
    });
  }
  return steps;
}

/** Given each item's moves in turn, the steps that keep every borrower pointing at its lender's objects. */
export type BorrowerRelinker = (moves: readonly Move[]) => Step[];

/** A lender and its borrower may move in different items, so each line is followed through all the moves so far. */
export function borrowerRelinker(machine: Machine, repositories: readonly Repository[]): BorrowerRelinker {
  const gitDirs = repositories.flatMap(({ state, gitDir }) =>
    (state === 'repository' || state === 'submodule') && gitDir ? gitDir : [],
  );
  const loans = gitDirs.flatMap((gitDir) =>
    alternatesOf(machine, gitDir).map((loan) => ({ ...loan, base: join(gitDir, 'objects'), line: loan.spelling })),
  );
  let moved: Move[] = [];
  return (moves) => {
    if (loans.length === 0) return [];
    moved = [...moved, ...moves];
    const relocation = relocationBy(machine, moved);
    return loans.flatMap((loan) => {
      const { file, spelling, base, objectsDir, line: before } = loan;
      const path = spelling.startsWith('"') ? unquoted(spelling) : spelling;
      const newPath = respell(relocation, path, base, objectsDir);
      loan.line = newPath === path ? spelling : path === spelling ? newPath : quoted(newPath);
      return swapLine(relocation, file, before, loan.line);
    });
  };
}

function swapLine({ machine, after }: Relocation, file: string, before: string, line: string): Step[] {
  return line === before ? [] : [{ type: 'relink', file: locationOf(machine, after(file)), before, after: line }];
}

function unquoted(text: string): string {
  return text.replace(/^"|"$/g, '').replace(/\\(.)/g, '$1');
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&')}"`;
}

/** A pointer from `base` to `target`, after the move, in the manner that `spelling` had before it. */
export function respell({ machine, after }: Relocation, spelling: string, base: string, target: string): string {
  const [newBase, newTarget] = [after(base), after(target)];
  const spelled = readDrivePath(spelling);
  if (!spelled && !/^[/\\]/.test(spelling)) {
    if (newBase === base && newTarget === target) return spelling;
    return relative(physical(machine, newBase), physical(machine, newTarget)).replaceAll(sep, '/');
  }
  if (newTarget === target) return spelling;

  const newPath = toWindowsPath(machine.drives, newTarget);
  if (spelled && newPath && isSame(machine, locate(machine, spelled.path), target))
    return spell(newPath, spelled.spelling);
  const isHostPath = readingsOf(machine, spelling, base).some((reading) => isSame(machine, reading, target));
  // What is left is the unconverted `/d/x` that native git recorded. It gets the spelling that git meant to write.
  return isHostPath || !newPath ? newTarget.replaceAll(sep, '/') : spell(newPath, 'slash');
}

function isSame({ files }: Machine, reading: string | undefined, hostPath: string): boolean {
  return reading !== undefined && targetIdentityOf(files, reading) === targetIdentityOf(files, hostPath);
}

/** Git resolves `..` on the real path, so links above a path that does not exist yet must be resolved too. */
function physical(machine: Machine, hostPath: string): string {
  if (exists(machine.files, hostPath)) return machine.files.realpathSync.native(hostPath);
  return join(physical(machine, dirname(hostPath)), basename(hostPath));
}
