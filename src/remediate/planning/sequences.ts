// The sequences of steps that clean and rescue share.
import { basename } from 'node:path';
import { identityOf } from '../../host/file-system.ts';
import { routeFrom } from '../../host/locate.ts';
import { ancestry, hostSegmentsBelow } from '../../paths/drive-map.ts';
import { needsDeregistering } from '../../worktree/checkout.ts';
import { hasAbandonedLock, type Repository } from '../../worktree/classify.ts';
import { readRegistration } from '../../worktree/pointer-files.ts';
import type { Step, StepOf, WorktreeEntry } from '../step.ts';
import type { Planner } from './planner.ts';

/** A worktree's entry, with the host path of its admin dir. */
export interface Registered {
  repository: Repository;
  adminDir: string;
  entry: WorktreeEntry;
  /** The reason of a lock whose process has ended. The run takes that lock over, and puts it back. */
  deadLock: string | undefined;
}

export function registeredAmong(planner: Planner, repositories: readonly Repository[]): Registered[] {
  return repositories.flatMap((repository) => {
    const { state, gitDir: adminDir } = repository;
    const deadLock = hasAbandonedLock(repository) ? repository.reason : undefined;
    if (!adminDir || !(needsDeregistering(state) || deadLock) || planner.deregistered.has(adminDir)) return [];
    const tree = readRegistration(planner.machine, adminDir).spelling ?? '';
    const entry = { adminDir: planner.at(adminDir), tree, number: planner.numbering.next() };
    return [{ repository, adminDir, entry, deadLock }];
  });
}

/** A locked entry may be stale too, and then has no gitfile. */
export function isStale({ state, gitfile }: Repository): boolean {
  return state === 'stale' || (state === 'locked' && !gitfile);
}

export function deadLockNotes(repositories: readonly Repository[]): string[] {
  return repositories
    .filter(hasAbandonedLock)
    .map(({ path, reason }) => `${path} is locked (${reason}), but that process has ended, so the lock is taken over.`);
}

export function lockStep({ entry, deadLock }: Registered): Step {
  return { type: 'lock', entry, replaces: deadLock };
}

/** The protocol: lock and pack every entry, take the trees away, then park each entry and pack what came late. */
export function deregistering(planner: Planner, entries: readonly Registered[], takeAway: readonly Step[]): Step[] {
  for (const { adminDir } of entries) planner.deregistered.add(adminDir);
  return [
    ...entries.flatMap((registered): Step[] => [lockStep(registered), { type: 'pack', entry: registered.entry }]),
    ...takeAway,
    ...entries.flatMap(({ entry, repository }): Step[] => [
      { type: 'park', entry, head: repository.head },
      { type: 'repack', entry },
    ]),
  ];
}

/** To follow `deregistering`. There is a note for each branch that stays. */
export function deletingBranches(entries: readonly Registered[]): { steps: Step[]; notes: string[] } {
  const [steps, notes]: [Step[], string[]] = [[], []];
  for (const { entry, repository } of entries) {
    const { branch, head } = repository;
    if (!branch || !head) continue;
    const reason = whyBranchStays(repository);
    if (reason) notes.push(`The branch ${branch} stays, since ${reason}.`);
    else steps.push({ type: 'delete-branch', entry, branch, head });
  }
  return { steps, notes };
}

function whyBranchStays({ isDefaultBranch, merged, sharesBranch }: Repository): string | undefined {
  if (isDefaultBranch) return 'it is the default branch';
  if (!merged) return merged === null ? 'git cannot say whether it is merged' : 'it is not merged';
  return sharesBranch ? 'it is checked out elsewhere' : undefined;
}

type QuarantineDetails = Omit<StepOf<'quarantine'>, 'type' | 'path' | 'identity' | 'slot'>;

export function quarantineStep(planner: Planner, hostPath: string, details: QuarantineDetails): StepOf<'quarantine'> {
  return {
    type: 'quarantine',
    path: planner.at(hostPath),
    identity: identityOf(planner.machine.files, hostPath) ?? '',
    slot: planner.numbering.slotFor(basename(hostPath)),
    ...details,
  };
}

/** Quarantines a tree, and takes out each gitfile that points at a git dir which is not going with it. */
export function quarantining(
  planner: Planner,
  hostPath: string,
  repositories: readonly Repository[],
  parked: readonly Registered[],
  details: QuarantineDetails,
): Step[] {
  const { machine, numbering } = planner;
  const quarantine = quarantineStep(planner, hostPath, details);
  const entries = new Map(parked.map(({ adminDir, entry }) => [adminDir, entry]));
  const stows = repositories.flatMap(({ gitfile, gitDir }): Step[] => {
    const route = gitfile && hostSegmentsBelow(hostPath, gitfile);
    if (!route || (gitDir && routeFrom(machine.files, hostPath, gitDir))) return [];
    const [owner] = (gitDir ? ancestry(machine.files.realpathSync.native(gitDir)) : []).flatMap((folder, depth) => {
      const entry = entries.get(folder);
      return entry ? [{ entry, depth }] : [];
    });
    return [{ type: 'stow-gitfile', tree: quarantine.slot, route, slot: numbering.slotFor('gitfile'), owner }];
  });
  return [quarantine, ...stows];
}
