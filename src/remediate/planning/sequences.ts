// The sequences of steps that clean and rescue share.
import { basename, dirname, join } from 'node:path';
import { identityOf, namesIn } from '../../host/file-system.ts';
import { foldersHolding, routeFrom } from '../../host/locate.ts';
import { ancestry, hostPathHolds, hostSegmentsBelow } from '../../paths/drive-map.ts';
import type { Machine } from '../../scan/machine.ts';
import { needsDeregistering } from '../../worktree/checkout.ts';
import type { Repository } from '../../worktree/classify.ts';
import { readRegistration } from '../../worktree/link-files.ts';
import type { Numbering } from '../plan.ts';
import type { WorktreeEntry, Step, StepOf } from '../step.ts';
import { locationOf } from '../run-host.ts';
import type { Target } from './targets.ts';

export interface Planner {
  machine: Machine;
  numbering: Numbering;
  /** Host paths that earlier items of this plan take away. */
  leaving: Set<string>;
}

/** A worktree's entry, with the host path of its admin dir. */
export interface Registered {
  repository: Repository;
  adminDir: string;
  entry: WorktreeEntry;
}

export function registeredAmong({ machine, numbering }: Planner, repositories: readonly Repository[]): Registered[] {
  return repositories.flatMap((repository) => {
    const { state, gitDir: adminDir } = repository;
    if (!adminDir || !needsDeregistering(state)) return [];
    const tree = readRegistration(machine, adminDir).spelling ?? '';
    return [
      { repository, adminDir, entry: { adminDir: locationOf(machine, adminDir), tree, number: numbering.next() } },
    ];
  });
}

/** The protocol: lock and pin every entry, take the trees away, then park each entry and pin it again. */
export function deregistering(entries: readonly Registered[], takeAway: readonly Step[]): Step[] {
  return [
    ...entries.flatMap(({ entry }): Step[] => [
      { type: 'lock', entry },
      { type: 'pin', entry },
    ]),
    ...takeAway,
    ...entries.flatMap(({ entry, repository }): Step[] => [
      { type: 'park', entry, head: repository.head },
      { type: 'repin', entry },
    ]),
  ];
}

export function quarantineStep({ machine, numbering }: Planner, hostPath: string): StepOf<'quarantine'> {
  const identity = identityOf(machine.files, hostPath) ?? '';
  return {
    type: 'quarantine',
    path: locationOf(machine, hostPath),
    identity,
    slot: numbering.slotFor(basename(hostPath)),
  };
}

/** Quarantines a tree, and takes out each gitfile that points at a git dir which is not going with it. */
export function quarantining(
  planner: Planner,
  hostPath: string,
  repositories: readonly Repository[],
  parked: readonly Registered[],
  details: Pick<StepOf<'quarantine'>, 'receipt' | 'clones'> = {},
): Step[] {
  const { machine, numbering } = planner;
  const quarantine = { ...quarantineStep(planner, hostPath), ...details };
  const stows = repositories.flatMap(({ gitfile, gitDir }): Step[] => {
    const route = gitfile && hostSegmentsBelow(hostPath, gitfile);
    if (!route || (gitDir && routeFrom(machine.files, hostPath, gitDir))) return [];
    const realGitDir = gitDir && machine.files.realpathSync.native(gitDir);
    const [owner] = parked.flatMap(({ adminDir, entry }) => {
      const below = realGitDir && hostSegmentsBelow(adminDir, realGitDir);
      return below ? [{ entry, depth: below.length }] : [];
    });
    return [{ type: 'stow-gitfile', tree: quarantine.slot, route, slot: numbering.slotFor('gitfile'), owner }];
  });
  return [quarantine, ...stows];
}

/** Removes the folders above a target that will hold nothing once it has gone. */
export function removingEmptiedParents({ machine, leaving }: Planner, { hostPath, emptiesUpTo }: Target): Step[] {
  const { files, cwd } = machine;
  const steps: Step[] = [];
  leaving.add(hostPath);
  for (const folder of ancestry(dirname(hostPath)).filter((above) => hostPathHolds(emptiesUpTo, above))) {
    const staying = namesIn(files, folder).some((name) => !leaving.has(join(folder, name)));
    if (staying || foldersHolding(files, cwd).has(identityOf(files, folder))) break;
    leaving.add(folder);
    steps.push({ type: 'remove-folder', path: locationOf(machine, folder) });
  }
  return steps;
}
