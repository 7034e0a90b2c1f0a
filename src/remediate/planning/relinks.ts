// Moving `D:\d\x` to `D:\x` changes both the path and the depth, so absolute and relative pointers each need rewriting.
import { basename, dirname, join, relative, sep } from 'node:path';
import { entryAt, exists, identityOf, targetIdentityOf } from '../../host/file-system.ts';
import { locate, readingsOf } from '../../host/locate.ts';
import { toWindowsPath } from '../../paths/drive-map.ts';
import { readDrivePath, spell } from '../../paths/spellings.ts';
import type { Machine } from '../../scan/machine.ts';
import { alternatesOf } from '../../worktree/alternates.ts';
import type { Repository } from '../../worktree/classify.ts';
import { gitfileTarget, linkReadings, readLinkFile, withoutDotGit } from '../../worktree/link-files.ts';
import type { Step } from '../step.ts';
import { locationOf } from '../run-host.ts';
import { remembering } from '../../scan/typed-paths.ts';

export interface Relocation {
  machine: Machine;
  /** Where a host path will be once every move has been made. */
  after: (hostPath: string) => string;
}

export function relocationBy(machine: Machine, moves: readonly { from: string; to: string }[]): Relocation {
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

export function relinkSteps(relocation: Relocation, { state, hostPath: tree, gitfile, gitDir }: Repository): Step[] {
  const { machine, after } = relocation;
  if (!gitDir || !exists(machine.files, tree) || state === 'stale') return [];
  const steps: Step[] = [];
  const hasOwnEntry = state === 'registered' || state === 'locked';

  function swap(file: string, before: string, line: string): void {
    if (line !== before) steps.push({ type: 'relink', file: locationOf(machine, after(file)), before, after: line });
  }
  function relink(file: string, pattern: RegExp, rewrite: (line: string) => string): void {
    const lines = exists(machine.files, file) ? machine.files.readFileSync(file, 'utf8').split(/\r?\n/) : [];
    const before = lines.find((line) => pattern.test(line));
    if (before !== undefined) swap(file, before, rewrite(before));
  }
  const replacing = (line: string, spelling: string, base: string, target: string): string =>
    line.replace(spelling, () => respell(relocation, spelling, base, target));

  if (hasOwnEntry) {
    const file = join(gitDir, 'gitdir');
    const spelling = withoutDotGit(readLinkFile(machine.files, file) ?? '');
    relink(file, /./, (line) => replacing(line, spelling, gitDir, tree));
  }
  if (gitfile) {
    const spelling = gitfileTarget(readLinkFile(machine.files, gitfile) ?? '');
    relink(gitfile, /./, (line) => replacing(line, spelling, tree, gitDir));
  }
  for (const config of state === 'copy' ? [] : ['config', 'config.worktree']) {
    relink(join(gitDir, config), /^\s*worktree\s*=/i, (line) => {
      const spelling = unquoted(line.replace(/^.*?=/, '').trim());
      if (!linkReadings(machine, spelling, gitDir).some((reading) => isSame(machine, reading, tree))) return line;
      const moved = respell(relocation, spelling, gitDir, tree);
      return moved === spelling ? line : `\tworktree = ${quoted(moved)}`;
    });
  }
  // A clone made with --shared or --reference borrows objects from the stores that this file lists.
  for (const { file, spelling: line, objectsDir } of alternatesOf(machine, gitDir)) {
    const isQuoted = line.startsWith('"');
    const spelling = isQuoted ? unquoted(line) : line;
    const moved = respell(relocation, spelling, join(gitDir, 'objects'), objectsDir);
    if (moved !== spelling) swap(file, line, isQuoted ? quoted(moved) : moved);
  }
  return steps;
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
