// What cannot come back, or be purged, alone: a piece of a git dir, or one end of a pointer whose other end would stay behind.
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../host/errors.ts';
import { exists } from '../../host/file-system.ts';
import { ancestry, placeOf } from '../../paths/drive-map.ts';
import { walkTree } from '../../scan/walk.ts';
import { alternatesOf } from '../../worktree/alternates.ts';
import { gitfileTarget, pointerReadings, readPointerFile } from '../../worktree/pointer-files.ts';
import { shown } from '../safe-files.ts';
import type { Step } from '../step.ts';
import type { StepContext } from '../steps/handler.ts';
import { endsOf, isTransfer, placesOf, type Transfer } from '../steps/move.ts';

/** A set of trees. Git records real paths in any letter case, so paths are compared in that form. */
export class TreeSet {
  readonly #tops = new Set<string>();
  readonly #context: StepContext;

  constructor(hostPaths: readonly string[], context: StepContext) {
    this.#context = context;
    for (const hostPath of hostPaths) this.#tops.add(this.#comparable(hostPath));
  }

  holds(hostPath: string): boolean {
    return ancestry(this.#comparable(hostPath)).some((path) => this.#tops.has(path));
  }

  #comparable(hostPath: string): string {
    const { disk } = this.#context;
    const folder = ancestry(dirname(hostPath)).find((above) => disk.existsSync(above)) ?? dirname(hostPath);
    return join(disk.realpathSync.native(folder), hostPath.slice(folder.length)).toLowerCase();
  }
}

interface StoredCheckout {
  /** Where it was before the run. */
  origin: string;
  gitDir: string;
  /** The git dirs and object folders that it needs. */
  needs: string[];
}

function checkoutsOf(step: Transfer, steps: readonly Step[], context: StepContext): StoredCheckout[] {
  const { disk, machine } = context;
  const { origin, current } = endsOf(step, context);
  if (!exists(disk, current)) return [];
  const found = walkTree(disk, placeOf([], current)).gitFolders.map(({ hostPath, bare }): StoredCheckout => {
    const former = origin + hostPath.slice(current.length);
    const dotGit = bare ? hostPath : join(hostPath, '.git');
    // A pointer in the quarantine is still written for the place that it came from.
    const base = step.type === 'quarantine' ? former : hostPath;
    const gitDir = bare ? former : join(former, '.git');
    const needs = disk.lstatSync(dotGit).isDirectory()
      ? alternatesOf(machine, dotGit).flatMap(({ spelling }) =>
          pointerReadings(machine, spelling, join(bare ? base : join(base, '.git'), 'objects')),
        )
      : pointerReadings(machine, gitfileTarget(readPointerFile(disk, dotGit) ?? ''), base);
    return { origin: former, gitDir, needs };
  });
  const stowed = steps.flatMap((other) =>
    other.type === 'stow-gitfile' && step.type === 'quarantine' && other.tree === step.slot
      ? join(origin, ...other.route.slice(step.within?.length ?? 0))
      : [],
  );
  return [...found, ...stowed.map((gitfile) => ({ origin: dirname(gitfile), gitDir: gitfile, needs: [] }))];
}

/** Throws unless the `part` steps can be taken back while the item's other steps stay. */
export function requireSeparable(part: readonly Transfer[], steps: readonly Step[], context: StepContext): void {
  const transfers = steps.filter(isTransfer);
  const inItem = new TreeSet(
    transfers.flatMap((step) => placesOf(step, context)),
    context,
  );
  const inPart = new TreeSet(
    part.flatMap((step) => placesOf(step, context)),
    context,
  );
  // The original of a copy holds the same checkouts as the copy.
  const checkouts = transfers.flatMap((step) =>
    'receipt' in step && step.receipt ? [] : checkoutsOf(step, steps, context),
  );
  const staying = checkouts.filter(({ origin }) => !inPart.holds(origin));
  const [stayingTops, stayingGitDirs] = [
    new Set(staying.map(({ origin }) => origin)),
    new Set(staying.map(({ gitDir }) => gitDir)),
  ];

  function refuse(piece: string, owner: string): never {
    throw new UserError(
      `${shown(context, piece)} is part of the git checkout ${shown(context, owner)}`,
      'Name that folder instead.',
    );
  }
  for (const step of part) {
    const { origin } = endsOf(step, context);
    const gitDir = ancestry(origin).find((path) => stayingGitDirs.has(path));
    if (gitDir) refuse(origin, basename(gitDir) === '.git' ? dirname(gitDir) : gitDir);
  }
  for (const { origin, needs } of checkouts) {
    const leaves = inPart.holds(origin);
    const owner = leaves && ancestry(origin).find((path) => stayingTops.has(path));
    if (owner) refuse(origin, owner);
    const needed = needs.find((path) => inItem.holds(path) && inPart.holds(path) !== leaves);
    if (needed) {
      throw new UserError(
        `The git checkout ${shown(context, origin)} depends on ${shown(context, needed)}, so they cannot be parted`,
        'Name both checkouts, or a folder that holds them.',
      );
    }
  }
}
