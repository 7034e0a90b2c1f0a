// What the items of one plan need to know of each other.
import { basename, dirname, join } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { checkoutTopOf } from '../../host/dot-git.ts';
import { exists, identityOf, namesIn } from '../../host/file-system.ts';
import { foldersHolding } from '../../host/locate.ts';
import { hostPathHolds, type Place, placeOf } from '../../paths/drive-map.ts';
import { PathSet } from '../../paths/path-set.ts';
import type { Blocker, Candidate } from '../../scan/finding.ts';
import type { Machine } from '../../scan/machine.ts';
import type { OnlyCopies } from '../../scan/second-copies/prove.ts';
import type { Item } from '../../selection/item.ts';
import type { WorktreeList } from '../../selection/worktrees.ts';
import { type Group, Numbering, type PlannedItem, type Refusal, refusal } from '../plan.ts';
import { locationOf, type RunHost } from '../run-host.ts';
import type { Step } from '../step.ts';
import { storeFor } from '../store/store.ts';

export class Planner {
  readonly machine: Machine;
  readonly numbering = new Numbering();
  readonly items: PlannedItem[] = [];
  readonly notes: string[] = [];
  /** What `--merged` chose from. */
  worktrees: WorktreeList | undefined;
  /** By host path, so that a later choice can take what an earlier one left. */
  readonly refusals = new Map<string, Refusal>();
  /** What the items so far take away. */
  readonly leaving = new PathSet();
  /** The destinations that they fill, in lower case. */
  readonly arriving = new PathSet();
  /** The admin dirs of the entries that they deregister. */
  readonly deregistered = new Set<string>();
  readonly #stayingIn: (folder: string) => Set<string>;
  readonly #groupFolderOf: (folder: string) => string;
  readonly #storesByFolder = new Map<string, Place>();
  readonly #holdingCwd: Set<string | undefined>;

  constructor(
    readonly host: RunHost,
    readonly project: Place | undefined,
  ) {
    const { files, drives, cwd } = host.machine;
    this.machine = host.machine;
    this.#holdingCwd = foldersHolding(files, cwd);
    this.#groupFolderOf = remembering((folder) => {
      const checkout = project && checkoutTopOf(files, folder);
      return placeOf(drives, checkout ?? project?.hostPath ?? folder).path;
    });
    this.#stayingIn = remembering(
      (folder) => new Set(namesIn(files, folder).filter((name) => !this.leaving.has(join(folder, name)))),
    );
  }

  at(hostPath: string): string {
    return locationOf(this.machine, hostPath);
  }

  /** The entries of one folder share a quarantine. */
  storeFor(hostPath: string): Place {
    const folder = exists(this.machine.files, hostPath) ? dirname(hostPath) : hostPath;
    const store = this.#storesByFolder.get(folder) ?? storeFor(this.machine, hostPath, this.project);
    this.#storesByFolder.set(folder, store);
    return store;
  }

  /** The parts of one finding are one group, however deep they lie. */
  groupOf({ hostPath, kind, isPart, source }: Candidate & Pick<Item, 'source'>): Group {
    return { folder: this.#groupFolderOf(isPart && source ? source.root.hostPath : dirname(hostPath)), kind };
  }

  refuse(part: Candidate, blockers: Blocker[], onlyCopies?: OnlyCopies): void {
    this.refusals.set(part.hostPath, {
      ...refusal(part.path, ...blockers),
      wayForward: blockers[0]?.wayForward,
      group: this.groupOf(part),
      onlyCopies,
    });
  }

  /** For a path that there is no way forward with, such as one that could not be read. */
  refusePath(path: string, reason: string): void {
    this.refusals.set(path, { path, outcome: 'refused', reason });
  }

  holdsCwd(hostPath: string): boolean {
    return this.#holdingCwd.has(identityOf(this.machine.files, hostPath));
  }

  /** Notes that something leaves, and removes the folders above it, up to `top`, that will then hold nothing. */
  vacate(hostPath: string, top: string): Step[] {
    const folder = dirname(hostPath);
    this.leaving.add(hostPath);
    if (!hostPathHolds(top, folder)) return [];
    const staying = this.#stayingIn(folder);
    staying.delete(basename(hostPath));
    if (staying.size > 0 || this.leaving.has(folder) || this.holdsCwd(folder)) return [];
    return [{ type: 'remove-folder', path: this.at(folder) }, ...this.vacate(folder, top)];
  }
}
