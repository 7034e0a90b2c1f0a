import type { ChildExit } from '../../host/child.ts';
import type { WatchFolder } from '../../host/folder-watch.ts';
import type { MountedDrive } from '../../scan/drives.ts';
import { listRoot } from '../../scan/drives.ts';
import { examine, knownParents } from '../../scan/examine.ts';
import type { Candidate, Finding, Skipped, Unreadable } from '../../scan/finding.ts';
import { ignorePolicy } from '../../config/ignore.ts';
import type { Machine } from '../../scan/machine.ts';
import type { Scanner } from '../../scan/scan.ts';
import { type Status, statusOf } from '../../scan/scan.ts';
import { searchRoots } from '../../scan/search-roots.ts';
import { createSurveyor, survey } from '../../scan/survey.ts';
import { type NewFolder, otherNewFolders, vanishedLitter } from './arrivals.ts';
import { postLookout } from './lookout.ts';
import { type Snapshot, takeSnapshot, type Write, writesBetween } from './snapshot.ts';

/** Litter that was made or written to while the command ran. */
export interface Caught {
  candidate: Candidate;
  change: 'created' | 'written';
  writes: Write[];
  gone: boolean;
  /** What a scan makes of it now, if anything. */
  finding: Finding | undefined;
}

export interface WatchResult extends ChildExit {
  status: Status;
  litter: Caught[];
  newFolders: NewFolder[];
  skipped: Skipped[];
  unwatched: Unreadable[];
}

/** Runs a command and reports what happened at the drive roots meanwhile, whichever process did it. */
export async function watchRun(
  { machine, git }: Scanner,
  watchFolder: WatchFolder,
  run: () => Promise<ChildExit>,
): Promise<WatchResult> {
  const existing = searchRoots(machine, machine.mounted).candidates;
  const before = snapshotLitter(machine, existing);
  const lookout = postLookout(machine, machine.mounted.filter(isScanned), watchFolder);
  const exit = await run();
  const { arrivals, unwatched } = await lookout.stop();

  const now = withFreshRoots(machine);
  const search = searchRoots(now, now.mounted);
  const ignored = ignorePolicy(now);
  const written = before.flatMap(({ candidate, snapshot }) => {
    const after = takeSnapshot(now.files, candidate, ignored);
    unwatched.push(...snapshot.unreadable, ...after.unreadable);
    const writes = writesBetween(candidate, snapshot, after);
    return writes.length > 0 ? [{ candidate, change: 'written' as const, writes }] : [];
  });
  const created = [...search.candidates, ...vanishedLitter(now, arrivals)]
    .filter(({ hostPath }) => !existing.some((candidate) => candidate.hostPath === hostPath))
    .map((candidate) => ({ candidate, change: 'created' as const, writes: [] }));

  const touched = [...created, ...written];
  const candidates = search.candidates.filter(({ path }) => touched.some(({ candidate }) => candidate.path === path));
  const surveyed = survey(now, { ...search, candidates });
  const findings = await examine(now, git, surveyed.litter, knownParents(now, surveyed.litter, [now.cwd], []));
  const remaining = [...candidates, ...arrivals.filter(({ gone }) => !gone)];
  const litter = touched
    .filter(({ candidate }) => !surveyed.skipped.some(({ path }) => path === candidate.path))
    .map(({ candidate, ...caught }) => ({
      ...caught,
      candidate,
      gone: !remaining.some(({ path }) => path === candidate.path),
      finding: findings.find(({ path }) => path === candidate.path),
    }));

  const gaps = [...new Map([...surveyed.unreadable, ...unwatched].map((gap) => [gap.path, gap])).values()];
  return {
    ...exit,
    status: machine.mounted.length > 0 ? statusOf(litter, gaps) : 'not-windows',
    litter,
    newFolders: otherNewFolders(
      arrivals,
      touched.map(({ candidate }) => candidate),
    ),
    skipped: surveyed.skipped,
    unwatched: gaps,
  };
}

function isScanned({ state }: MountedDrive): boolean {
  return state === 'scanned';
}

function snapshotLitter(machine: Machine, existing: Candidate[]): { candidate: Candidate; snapshot: Snapshot }[] {
  const ignored = ignorePolicy(machine);
  const surveyor = createSurveyor(machine);
  return (
    existing
      // A scan skips these as deliberate, and they can be whole checkouts.
      .filter((candidate) => candidate.confidence === 'high' || !surveyor.holdsCwd(candidate))
      .map((candidate) => ({ candidate, snapshot: takeSnapshot(machine.files, candidate, ignored) }))
  );
}

/** Lists the roots that answered before once more, without the cost of probing every letter again. */
function withFreshRoots(machine: Machine): Machine {
  const mounted = machine.mounted.map((drive) => (isScanned(drive) ? listRoot(machine.files, drive) : drive));
  return { ...machine, mounted };
}
