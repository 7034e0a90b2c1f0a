// Where is the second copy? A file for which none is found is an only copy, whatever the reason.
import { sep } from 'node:path';
import { addTo } from '../../collections/maps.ts';
import { patternForName } from '../../config/disposable.ts';
import { causeOf } from '../../host/errors.ts';
import type { Git } from '../../host/git.ts';
import { hostSegmentsBelow, type Place, pathBelow, placeOf } from '../../paths/drive-map.ts';
import { sameName } from '../../paths/windows-path.ts';
import { type Checkout, parentFolder } from '../../worktree/checkout.ts';
import { classify, type Repository } from '../../worktree/classify.ts';
import { Exemptions, readTracked, type Tracked } from '../../worktree/exemptions.ts';
import { markFinished, readStowedCheckout, type StowedCheckout } from '../../worktree/quarantined.ts';
import { type RiskCounts, risksIn, totalRisks } from '../../worktree/risks.ts';
import { withoutFolder } from '../../worktree/submodules.ts';
import type { Machine } from '../machine.ts';
import type { KeepGoing } from '../survey.ts';
import { withoutCommitted } from './commits.ts';
import { type OnlyCopies, OnlyCopyCounter } from './only-copies.ts';
import { Outside } from './outside.ts';
import { type SearchedTree, TreeSearch, type Unproven } from './search.ts';

export { type OnlyCopies, totalOnlyCopies } from './only-copies.ts';
export type { StowedCheckout };

/** A file or folder to be proven spare. `hostPath` is where it lies now, and `path` names the place that it came from. */
export interface Subject extends SearchedTree {
  /** Its checkouts, if git has been asked about them already. */
  repositories?: readonly Repository[];
  /** In a quarantine: its checkouts whose gitfiles were taken out. */
  stowed?: readonly StowedCheckout[];
  /** Hears of every only copy, not just the first few. */
  onOnlyCopy?: (hostPath: string, bytes: number) => void;
  /** Hears of everything in it that could not be read. */
  onUnread?: (hostPath: string) => void;
}

export interface Proof {
  onlyCopies: OnlyCopies;
  /** The work that its repositories hold now. */
  risks: RiskCounts;
  /** What could not be read, and what git could not say. */
  doubts: string[];
  /** If git ignores every only copy: the names that hold them, as patterns for `disposable`. */
  ignoredNames?: string[];
}

interface Prover {
  machine: Machine;
  git: Git;
  keepGoing?: KeepGoing;
}

/** What has been learned of one subject so far. */
interface Inquiry {
  subject: Subject;
  counter: OnlyCopyCounter;
  checkouts: Checkout[];
  doubts: string[];
  /** The host paths of the only copies in each checkout, by its host path. */
  inCheckouts: Map<string, string[]>;
  /** How many lie in each full repository, its git dir included. */
  inClones: Map<string, number>;
}

type Pending = Unproven & { inquiry: Inquiry };

/** A part of a walk that needs to know what git tracks. */
interface Paused {
  inquiry: Inquiry;
  resume: (tracked: Tracked) => void;
}

const FILES_PER_REPORT = 256;

/** One proof for each subject, in order. The subjects count as litter, so none of them vouches for another. */
export async function proveSpare(prover: Prover, subjects: readonly Subject[]): Promise<Proof[]> {
  const { machine, git, keepGoing } = prover;
  const [first] = subjects;
  if (!first) return [];
  const outside = new Outside(
    machine,
    subjects.map(({ hostPath }) => hostPath),
  );
  let [current, seen] = [first, 0];
  function progress(): void {
    if (++seen % FILES_PER_REPORT === 0) keepGoing?.(current, seen);
  }

  const search = new TreeSearch(machine, outside, await Exemptions.open(machine));
  const paused = new Map<string, Paused[]>();
  const waiting = new Map<string, Pending[]>();
  /** Hands a file to the next repository that may hold it. With none left, it is an only copy. */
  function pass(file: Pending, asked?: string): void {
    const { repositories } = file.setting;
    const next = repositories[asked ? repositories.indexOf(asked) + 1 : 0];
    if (next) addTo(waiting, next, file);
    else countOnlyCopy(file);
  }

  const inquiries = subjects.map((subject) => {
    current = subject;
    const stowed = (subject.stowed ?? []).map((each) =>
      readStowedCheckout(machine, each, placeIn(subject, each.hostPath)),
    );
    const inquiry: Inquiry = {
      subject,
      counter: new OnlyCopyCounter(),
      checkouts: stowed,
      doubts: [],
      inCheckouts: new Map(),
      inClones: new Map(),
    };
    const hidden = new Map(stowed.map((checkout) => [checkout.hostPath, checkout]));
    search.run(subject, hidden, {
      unproven: (file) => pass(Object.assign(file, { inquiry })),
      checkout(checkout) {
        if (hidden.get(checkout.hostPath) !== checkout) inquiry.checkouts.push(checkout);
      },
      unread(hostPath, cause) {
        inquiry.doubts.push(`${placeIn(subject, hostPath).path} could not be read: ${cause}`);
        subject.onUnread?.(hostPath);
      },
      waiting: (gitDir, resume) => addTo(paused, gitDir, { inquiry, resume }),
      progress,
    });
    return inquiry;
  });

  async function resumeWalks([gitDir, walks]: [string, Paused[]]): Promise<void> {
    const tracked = await readTracked(git, gitDir).catch((error: unknown) => {
      noteUnasked(machine, gitDir, error, walks);
      return new Set<string>();
    });
    for (const { inquiry, resume } of walks) {
      current = inquiry.subject;
      resume(tracked);
    }
  }
  while (paused.size > 0) {
    const round = [...paused];
    paused.clear();
    await Promise.all(round.map(resumeWalks));
  }

  await markFinished(
    { ...machine, git },
    inquiries.flatMap(({ checkouts }) => checkouts),
  );
  for (const [commonDir, files] of waiting) {
    waiting.delete(commonDir);
    const left = await withoutCommitted(
      { machine, git: withoutFolder(git), outside, progress },
      commonDir,
      files,
    ).catch((error: unknown) => {
      noteUnasked(machine, commonDir, error, files);
      return files;
    });
    for (const file of left) pass(file, commonDir);
  }
  return conclude(prover, inquiries);
}

function noteUnasked({ drives }: Machine, gitDir: string, error: unknown, askers: { inquiry: Inquiry }[]): void {
  const doubt = `${placeOf(drives, parentFolder(gitDir)).path} could not be asked: ${causeOf(error)}`;
  for (const { doubts } of new Set(askers.map(({ inquiry }) => inquiry)))
    if (!doubts.includes(doubt)) doubts.push(doubt);
}

function countOnlyCopy({ hostPath, bytes, setting, inquiry }: Pending): void {
  inquiry.counter.add(hostPath, bytes, setting.gitDir);
  if (setting.checkout?.state === 'repository')
    inquiry.inClones.set(setting.checkout.hostPath, (inquiry.inClones.get(setting.checkout.hostPath) ?? 0) + 1);
  if (setting.checkout && !setting.gitDir) addTo(inquiry.inCheckouts, setting.checkout.hostPath, hostPath);
  inquiry.subject.onOnlyCopy?.(hostPath, bytes);
}

function placeIn(subject: Subject, hostPath: string): Place {
  const route = hostSegmentsBelow(subject.hostPath, hostPath);
  return { path: pathBelow(subject.path, ...(route ?? [])), hostPath };
}

async function conclude({ machine, git }: Prover, inquiries: readonly Inquiry[]): Promise<Proof[]> {
  const unjudged = inquiries.flatMap(({ subject, checkouts }) =>
    subject.repositories ? [] : checkouts.map((checkout) => ({ ...checkout, foundIn: subject })),
  );
  const judged = await classify({ ...machine, git }, unjudged);
  let taken = 0;

  return inquiries.map(({ subject, counter, checkouts, doubts, inCheckouts, inClones }) => {
    const repositories = subject.repositories ?? judged.slice(taken, (taken += checkouts.length));
    doubts.push(...repositories.flatMap((repository) => doubtAbout(subject, repository) ?? []));
    const onlyCopiesIn = ({ hostPath }: Checkout): string[] => inCheckouts.get(hostPath) ?? [];
    // Git cannot say what is unsaved in an orphaned worktree, so its only copies are its risk.
    const inOrphans = checkouts.filter(isOrphan).map((orphan) => ({ untracked: onlyCopiesIn(orphan).length }));
    const known = repositories.filter((each) => !isOrphan(each));
    const holders = known.map((repository) => ignoredHolders(repository, onlyCopiesIn(repository)));
    const weighed = known.map(({ riskCounts }, index) =>
      doubts.length > 0 ? riskCounts : { ...riskCounts, ignored: holders[index]?.size },
    );
    const risks = totalRisks([...weighed, ...inOrphans]);
    const held = holders.flatMap((each) => [...each]);
    const isAllIgnored = held.length > 0 && held.reduce((sum, [, files]) => sum + files.length, 0) === counter.files;
    const pushed = known
      .filter(({ head }, index) => head && risksIn(weighed[index] ?? {}).length === 0)
      .reduce((sum, { hostPath }) => sum + (inClones.get(hostPath) ?? 0), 0);
    const paths = counter.hostPaths().map((hostPath) => placeIn(subject, hostPath).path);
    return {
      onlyCopies: { files: counter.files, bytes: counter.bytes, paths, ...(pushed > 0 && { pushed }) },
      risks,
      doubts,
      ...(isAllIgnored && { ignoredNames: [...new Set(held.map(([path]) => patternForName(path)))].sort() }),
    };
  });
}

function isOrphan({ state }: Checkout): boolean {
  return state === 'orphaned';
}

/** The only copies in each ignored path that holds any. One whose files all have a second copy is no work. */
function ignoredHolders({ hostPath, ignoredPaths }: Repository, onlyCopies: readonly string[]): Map<string, string[]> {
  const ignored = new Set(ignoredPaths.map((path) => path.normalize()));
  const holders = new Map<string, string[]>();
  for (const file of ignored.size > 0 ? onlyCopies : []) {
    let route = file
      .slice(hostPath.length + 1)
      .replaceAll(sep, '/')
      .normalize();
    while (route && !ignored.has(route)) route = route.replace(/[^/]*\/?$/, '');
    if (route) addTo(holders, route, file);
  }
  return holders;
}

export function doubtAbout(
  subject: Pick<Place, 'path'>,
  { path, state, reason, worktreesOutside }: Repository,
): string | undefined {
  if (state === 'unknown' || state === 'parent-unreachable') return `git cannot say what ${path} holds: ${reason}`;
  // In a quarantine, those that came along are still listed at the place that they came from.
  const cameAlong = (tree: string): boolean =>
    /^[/\\]/.test(tree.slice(subject.path.length)) && sameName(tree.slice(0, subject.path.length), subject.path);
  const elsewhere = worktreesOutside.filter((tree) => !cameAlong(tree));
  return elsewhere.length > 0 ? `${path} has worktrees elsewhere (${elsewhere.join(', ')})` : undefined;
}
