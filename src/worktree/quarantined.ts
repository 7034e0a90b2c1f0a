// Checkouts in a quarantine. Their pointers have been taken out, or still name the place that they came from.
import { join, resolve } from 'node:path';
import { groupBy } from '../collections/maps.ts';
import { resolveRef } from '../git/refs.ts';
import { exists } from '../host/file-system.ts';
import type { Disks } from '../host/locate.ts';
import { hostSegmentsBelow, type Place } from '../paths/drive-map.ts';
import { type Checkout, followGitfile, orUnknown, targetOf } from './checkout.ts';
import { DELETED_BRANCH_FILE, readKeptObjects, seeingKeptObjects } from './kept-objects.ts';
import { mergeStates } from './merged.ts';
import { pointerReadings } from './pointer-files.ts';
import type { GitHost } from './private-refs.ts';

/** A checkout in a quarantine, whose gitfile was taken out of it. */
export interface StowedCheckout {
  /** Its folder in the quarantine. A stale entry has none, and gives a path that does not exist. */
  hostPath: string;
  /** A relative pointer starts from here. */
  formerHostPath: string;
  /** Where the gitfile lies now. */
  gitfile?: string;
  /** Its admin dir as it was set aside, and the commit that it had checked out then. */
  parked?: { gitDir: string; commonDir: string; head: string | null };
  /** For a submodule: the parked admin dir that holds its git dir, and how many folders down that is. */
  parkedIn?: { gitDir: string; depth: number };
}

export function readStowedCheckout(disks: Disks, stowed: StowedCheckout, place: Place): Checkout {
  const { formerHostPath, gitfile, parked, parkedIn } = stowed;
  return orUnknown(place, () => {
    // As `moved`, it is weighed without its parent having to list it.
    if (parked) {
      const { head } = readKeptObjects(disks.files, parked.gitDir) ?? parked;
      return { state: 'moved', gitDir: parked.gitDir, commonDir: parked.commonDir, parkedHead: head };
    }
    const target = targetOf(disks, gitfile);
    if (parkedIn) {
      const gitDir = join(parkedIn.gitDir, ...target.split(/[/\\]/).filter(Boolean).slice(-parkedIn.depth));
      if (exists(disks.files, join(gitDir, 'objects'))) return { state: 'submodule', gitDir };
    }
    const reading = followGitfile(disks, formerHostPath, target, true);
    // Whichever admin dir has that name now belongs to another tree, so only the parent's commits can speak for this one.
    return reading.commonDir ? { state: 'orphaned', commonDir: reading.commonDir } : reading;
  });
}

/** Reads a worktree again if it was moved in one tree with its repository. Any other checkout is given back as it is. */
export function afterMove(disks: Disks, checkout: Checkout, from: string, to: string): Checkout {
  const { path, hostPath, gitfile, state } = checkout;
  if (!gitfile || state === 'unknown') return checkout;
  const [gitDir] = pointerReadings(disks, targetOf(disks, gitfile), hostPath)
    .map((reading) => hostSegmentsBelow(from.toLowerCase(), reading.toLowerCase()) && to + reading.slice(from.length))
    .filter((reading) => reading && exists(disks.files, join(reading, 'commondir')));
  return gitDir
    ? { path, hostPath, gitfile, state: 'moved', gitDir, commonDir: resolve(gitDir, '..', '..') }
    : checkout;
}

/** Their folders are named in one variable, which Windows limits to 32,767 characters. */
const CHECKOUTS_AT_ONCE = 100;

/**
 * Sets `isFinished`. Whoever deletes or resets a merged branch has said that its squashed or rebased copy is all that
 * they want of it. Where git cannot say, the commits count as work.
 */
export async function markFinished({ files, git }: GitHost, checkouts: readonly Checkout[]): Promise<void> {
  const branchless = await Promise.all(
    checkouts.map(async (checkout) => {
      const { gitDir, commonDir, parkedHead: head } = checkout;
      if (!gitDir || !commonDir || !head) return [];
      const hasLeft =
        exists(files, join(gitDir, DELETED_BRANCH_FILE)) ||
        (await resolveRef(git, gitDir, 'HEAD').then(
          (id) => id !== head,
          () => false,
        ));
      return hasLeft ? [{ checkout, gitDir, commonDir, head, branch: null }] : [];
    }),
  );
  for (const [commonDir, family] of groupBy(branchless.flat(), (each) => each.commonDir)) {
    while (family.length > 0) {
      const some = family.splice(0, CHECKOUTS_AT_ONCE);
      const seeing = seeingKeptObjects(
        git,
        some.map(({ gitDir }) => gitDir),
      );
      const states = await mergeStates({ files, git: seeing }, commonDir, some).catch(() => []);
      for (const [index, { checkout }] of some.entries()) checkout.isFinished = states[index]?.merged === true;
    }
  }
}
