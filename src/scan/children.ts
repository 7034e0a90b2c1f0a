// What a finding holds at its top, for a person who is choosing what to keep.
import { sep } from 'node:path';
import { ignorePolicy } from '../config/ignore.ts';
import type { Repository } from '../worktree/classify.ts';
import { risksIn } from '../worktree/risks.ts';
import { actionFor, type Candidate, type Finding } from './finding.ts';
import { partOf } from './parts.ts';
import { drivesIn, type Scanner, type ScanResult, type Scope } from './scan.ts';
import { type OnlyCopies, type Proof, proveSpare } from './second-copies/prove.ts';
import { createSurveyor } from './survey.ts';
import { examineNamed } from './targets.ts';
import type { ChildTotals } from './walk.ts';

export interface Child extends Candidate {
  name: string;
  isFolder: boolean;
  files: number;
  bytes: number;
  modifiedAt: string;
  onlyCopies: Pick<OnlyCopies, 'files' | 'bytes'>;
  /** All of it was read, and it holds no only copy and no work. */
  spare: boolean;
  repositories: Repository[];
  /** The program that keeps it there on purpose. */
  owner: string | null;
}

export interface Inspection {
  finding: Finding;
  proof: Proof;
  childCount: number;
  /** Largest first, leaving out what is ignored. */
  children(limit?: number): Child[];
  /** Whether a child can be moved by itself, which one of a checkout cannot. */
  isDivisible: boolean;
}

/** A scan of only what the PATHs name, with what each holds. */
export async function scanPaths(
  scanner: Scanner,
  scope: Scope,
  typedPaths: readonly string[],
): Promise<ScanResult & { inspections: Inspection[] }> {
  const { parts, targets: findings } = await examineNamed(scanner, scope, typedPaths, true);
  for (const [index, { checkout }] of parts.entries()) {
    const reason = `it is part of the worktree ${checkout?.path}`;
    if (checkout) findings[index]?.blockers.push({ reason, wayForward: 'a worktree moves whole, so name that folder' });
  }
  const totals = parts.map(({ surveyed }) => surveyed.children);
  return {
    status: 'litter',
    drives: drivesIn(scanner.machine, scope),
    findings,
    skipped: parts.flatMap(({ surveyed }) =>
      surveyed.tree.ignored.map((path) => ({ path, reason: 'ignored' as const })),
    ),
    unreadable: [],
    inspections: await inspect(scanner, findings, totals),
  };
}

/** Walks the finding again. */
export async function childrenOf(scanner: Scanner, finding: Finding): Promise<Child[]> {
  if (finding.gone) return [];
  const { children } = createSurveyor(scanner.machine, scanner.keepGoing).walk(finding, true);
  return (await inspect(scanner, [finding], [children])).flatMap((inspection) => inspection.children());
}

async function inspect(scanner: Scanner, findings: Finding[], totals: ChildTotals[][]): Promise<Inspection[]> {
  const ignored = ignorePolicy(scanner.machine);
  const tallies = findings.map((finding) => new ChildTally(finding));
  const proofs = await proveSpare(
    scanner,
    tallies.map((tally) => ({
      ...tally.finding,
      onOnlyCopy: (hostPath, bytes) => tally.addOnlyCopy(hostPath, bytes),
      onUnread: (hostPath) => tally.addUnread(hostPath),
      disregard: (hostPath) => ignored.covers(hostPath),
    })),
  );
  return proofs.flatMap((proof, index) => {
    const [tally, children = []] = [tallies[index], totals[index]];
    if (!tally) return [];
    const { finding } = tally;
    children.sort((left, right) => right.bytes - left.bytes || (left.name < right.name ? -1 : 1));
    return {
      finding,
      proof,
      childCount: children.length,
      children: (limit) => children.slice(0, limit).map((child) => tally.describe(child)),
      isDivisible: !finding.repositories.some(({ hostPath }) => hostPath === finding.hostPath),
    };
  });
}

/** Shares out what is learned of one finding among its children. */
class ChildTally {
  readonly finding: Finding;
  readonly #onlyCopies = new Map<string, Child['onlyCopies']>();
  readonly #unread = new Set<string>();
  readonly #repositories = new Map<string, Repository[]>();

  constructor(finding: Finding) {
    this.finding = finding;
    for (const repository of finding.repositories) {
      const name = this.#childHolding(repository.hostPath);
      this.#repositories.set(name, [...(this.#repositories.get(name) ?? []), repository]);
    }
  }

  addOnlyCopy(hostPath: string, bytes: number): void {
    const name = this.#childHolding(hostPath);
    const count = this.#onlyCopies.get(name);
    this.#onlyCopies.set(name, { files: (count?.files ?? 0) + 1, bytes: (count?.bytes ?? 0) + bytes });
  }

  addUnread(hostPath: string): void {
    this.#unread.add(this.#childHolding(hostPath));
  }

  describe({ name, isFolder, files, bytes, modifiedMs }: ChildTotals): Child {
    const onlyCopies = this.#onlyCopies.get(name) ?? { files: 0, bytes: 0 };
    const repositories = this.#repositories.get(name) ?? [];
    const holdsWork =
      actionFor(repositories) === 'review' || repositories.some(({ riskCounts }) => risksIn(riskCounts).length > 0);
    return Object.assign(partOf(this.finding, name), {
      name,
      isFolder,
      files,
      bytes,
      modifiedAt: new Date(modifiedMs).toISOString(),
      onlyCopies,
      spare: onlyCopies.files === 0 && !holdsWork && !this.#unread.has(name) && !this.#unread.has(''),
      repositories,
      owner: this.finding.owned?.find((child) => child.name === name)?.owner ?? this.finding.owner ?? null,
    });
  }

  /** Empty for the finding itself. */
  #childHolding(hostPath: string): string {
    const start = this.finding.hostPath.length + 1;
    const end = hostPath.indexOf(sep, start);
    return hostPath.slice(start, end < 0 ? undefined : end);
  }
}
