import { ignorePolicy } from '../../config/ignore.ts';
import type { ChildExit } from '../../host/child.ts';
import type { WatchFolder } from '../../host/folder-watch.ts';
import { type Place, rootOf } from '../../paths/drive-map.ts';
import { listRoot, type MountedDrive } from '../../scan/drives.ts';
import { examine, knownParents } from '../../scan/examine.ts';
import type { Candidate, Finding, Search, Skipped, Unreadable } from '../../scan/finding.ts';
import { KINDS, ROOT_DETECTORS } from '../../scan/kinds/index.ts';
import type { Machine } from '../../scan/machine.ts';
import { hasPlaceToLook, type Scanner, type Status, searchScope, statusOf } from '../../scan/scan.ts';
import { createSurveyor, survey } from '../../scan/survey.ts';
import { type Arrival, watchArrivals } from './arrival-watch.ts';
import { type NewFolder, otherNewFolders, vanishedInProject, vanishedLitter } from './arrivals.ts';
import { type Snapshot, takeSnapshot, type Write, writesBetween } from './snapshot.ts';

/** Litter that was made or written to while the command ran. */
export interface ChangedLitter {
  candidate: Candidate;
  change: 'created' | 'written';
  writes: Write[];
  gone: boolean;
  isInProject: boolean;
  /** What a scan makes of it now, if anything. */
  finding: Finding | undefined;
}

interface Changes {
  litter: ChangedLitter[];
  newFolders: NewFolder[];
  skipped: Skipped[];
  unwatched: Unreadable[];
}

export interface WatchResult extends ChildExit, Changes {
  status: Status;
}

export interface WatchSettings {
  /** A folder to watch as well as the drive roots. */
  project?: Place | undefined;
  /** Whether the kinds that are often deliberate count as litter. */
  isStrict?: boolean;
}

/** Runs a command and reports what happened at the drive roots meanwhile, whichever process did it. */
export async function watchRun(
  scanner: Scanner,
  watchFolder: WatchFolder,
  run: () => Promise<ChildExit>,
  { project, isStrict }: WatchSettings = {},
): Promise<WatchResult> {
  const watches = await Promise.all(
    [undefined, ...(project ? [project] : [])].map((area) =>
      startWatch(scanner, watchFolder, { project: area, isStrict }),
    ),
  );
  const exit = await run();
  const changes = await Promise.all(watches.map((stop) => stop()));

  const litter = changes.flatMap((area) => area.litter);
  const unwatched = [...new Map(changes.flatMap((area) => area.unwatched).map((gap) => [gap.path, gap])).values()];
  return {
    ...exit,
    status: hasPlaceToLook(scanner.machine, { project }) ? statusOf(litter, unwatched) : 'not-windows',
    litter,
    newFolders: changes.flatMap((area) => area.newFolders),
    skipped: changes.flatMap((area) => area.skipped),
    unwatched,
  };
}

/** Watches the project, or without one the drive roots. Resolves to the function that ends the watch. */
async function startWatch(
  scanner: Scanner,
  watchFolder: WatchFolder,
  { project, isStrict }: WatchSettings,
): Promise<() => Promise<Changes>> {
  const { machine } = scanner;
  const counts = ({ kind }: Candidate): boolean => isStrict || !KINDS[kind].strictOnly;
  const existing = (await searchScope(scanner, { project })).candidates.filter(counts);
  const before = snapshotLitter(machine, existing);
  const watch = project
    ? watchArrivals(machine, [project], [], watchFolder)
    : watchArrivals(machine, machine.mounted.filter(isScanned).map(rootOf), ROOT_DETECTORS, watchFolder);

  return async () => {
    const { arrivals, unwatched } = await watch.stop();
    const now = withFreshRoots(machine);
    const search = await searchScope({ ...scanner, machine: now }, { project });
    const ignored = ignorePolicy(now);
    const written = before.flatMap(({ candidate, snapshot }) => {
      const after = takeSnapshot(now.files, candidate, ignored);
      unwatched.push(...snapshot.unreadable, ...after.unreadable);
      const writes = writesBetween(candidate, snapshot, after);
      return writes.length > 0 ? [{ candidate, change: 'written' as const, writes }] : [];
    });
    const known = new Set(existing.map(({ hostPath }) => hostPath));
    const vanished = project ? vanishedInProject(now, project, arrivals) : vanishedLitter(now, arrivals);
    const created = [...search.candidates, ...vanished]
      .filter((candidate) => counts(candidate) && !known.has(candidate.hostPath))
      .map((candidate) => ({ candidate, change: 'created' as const, writes: [] }));

    const touched = [...created, ...written].map((one) => ({ ...one, isInProject: project !== undefined }));
    const { litter, skipped, unreadable } = await withFindings({ ...scanner, machine: now }, search, touched, arrivals);
    // A folder that only --strict calls litter is a new root folder either way.
    const plainLitter = touched.map(({ candidate }) => candidate).filter(({ kind }) => !KINDS[kind].strictOnly);
    const newFolders = project ? [] : otherNewFolders(arrivals, plainLitter);
    return { litter, newFolders, skipped, unwatched: [...unreadable, ...unwatched] };
  };
}

/** Adds what a scan makes of each piece of litter, and leaves out what a scan would skip. */
async function withFindings(
  { machine, git }: Scanner,
  search: Search,
  touched: Omit<ChangedLitter, 'gone' | 'finding'>[],
  arrivals: Arrival[],
): Promise<Pick<Changes, 'litter' | 'skipped'> & Pick<Search, 'unreadable'>> {
  const paths = new Set(touched.map(({ candidate }) => candidate.path));
  const candidates = search.candidates.filter(({ path }) => paths.has(path));
  const { litter: surveyed, skipped, unreadable } = survey(machine, { ...search, candidates });
  const findings = await examine(machine, git, surveyed, knownParents(machine, surveyed, [machine.cwd], []));
  const remaining = new Set([...candidates, ...arrivals.filter(({ gone }) => !gone)].map(({ path }) => path));
  const litter = touched
    .filter(({ candidate }) => !skipped.some(({ path }) => path === candidate.path))
    .map((one) => ({
      ...one,
      gone: !remaining.has(one.candidate.path),
      finding: findings.find(({ path }) => path === one.candidate.path),
    }));
  return { litter, skipped, unreadable };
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
