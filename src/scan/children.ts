// What a finding holds at its top, for a person who is choosing what to keep.
import { sep } from 'node:path';
import { addTo } from '../collections/maps.ts';
import { ignorePolicy } from '../config/ignore.ts';
import type { Repository } from '../worktree/classify.ts';
import { risksIn } from '../worktree/risks.ts';
import type { Candidate, Finding } from './finding.ts';
import { partOf } from './parts.ts';
import { drivesIn, type Scanner, type ScanResult, type Scope } from './scan.ts';
import { type OnlyCopies, type Proof, proveSpare, type Subject } from './second-copies/prove.ts';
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

export interface FindingContents {
  finding: Finding;
  /** Largest first, leaving out what is ignored. */
  children: Child[];
  /** How many smaller ones were left out. */
  omitted: number;
  /** Of the whole finding. Undefined when only the listed children were read. */
  proof: Proof | undefined;
  /** Whether a child can be moved by itself, which one of a checkout cannot. */
  isDivisible: boolean;
}

/** A scan of only what the PATHs name, with what each holds. */
export async function scanPaths(
  scanner: Scanner,
  scope: Scope,
  typedPaths: readonly string[],
  mostChildren?: number,
): Promise<ScanResult & { inspections: FindingContents[] }> {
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
    inspections: await inspect(scanner, findings, totals, mostChildren),
  };
}

/** Walks the finding again. */
export async function childrenOf(scanner: Scanner, finding: Finding): Promise<Child[]> {
  if (finding.gone) return [];
  const { children } = createSurveyor(scanner.machine, scanner.keepGoing).walk(finding, true);
  return (await inspect(scanner, [finding], [children])).flatMap((inspection) => inspection.children);
}

async function inspect(
  scanner: Scanner,
  findings: Finding[],
  totals: ChildTotals[][],
  most?: number,
): Promise<FindingContents[]> {
  const ignored = ignorePolicy(scanner.machine);
  const drafts = findings.map((finding, index) => {
    const all = (totals[index] ?? []).sort(
      (left, right) => right.bytes - left.bytes || (left.name < right.name ? -1 : 1),
    );
    const listed = all.slice(0, most);
    const facts = new ChildFacts(finding);
    const isDivisible = !finding.repositories.some(({ hostPath }) => hostPath === finding.hostPath);
    const isWhole = listed.length === all.length || !isDivisible;
    const subjects = (isWhole ? [finding] : listed.map((child) => facts.describe(child))).map(
      (subject): Subject => ({
        ...subject,
        onOnlyCopy: (hostPath, bytes) => facts.addOnlyCopy(hostPath, bytes),
        onUnread: (hostPath) => facts.addUnread(hostPath),
        disregard: (hostPath) => ignored.covers(hostPath),
      }),
    );
    return { finding, listed, facts, isDivisible, isWhole, subjects, omitted: all.length - listed.length };
  });

  const proofs = await proveSpare(
    scanner,
    drafts.flatMap(({ subjects }) => subjects),
  );
  return drafts.map(({ finding, listed, facts, isDivisible, isWhole, subjects, omitted }) => {
    const [proof] = proofs.splice(0, subjects.length);
    const children = listed.map((child) => facts.describe(child));
    return { finding, children, omitted, proof: isWhole ? proof : undefined, isDivisible };
  });
}

function mayHoldWork({ state, riskCounts, worktreesOutside }: Repository): boolean {
  return (
    state === 'unknown' || state === 'parent-unreachable' || risksIn(riskCounts).length + worktreesOutside.length > 0
  );
}

/** Shares out what is learned of one finding among its children. */
class ChildFacts {
  readonly #finding: Finding;
  readonly #onlyCopies = new Map<string, Child['onlyCopies']>();
  readonly #unread = new Set<string>();
  readonly #repositories = new Map<string, Repository[]>();

  constructor(finding: Finding) {
    this.#finding = finding;
    for (const repository of finding.repositories) {
      const name = this.#childHolding(repository.hostPath);
      addTo(this.#repositories, name, repository);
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
    const { path, hostPath, kind, confidence, evidence, intendedPath, isThrowaway } = partOf(this.#finding, name);
    // Spelled out, since spreading it costs more than the walk when there are tens of thousands.
    return {
      path,
      hostPath,
      kind,
      confidence,
      evidence,
      intendedPath,
      isThrowaway,
      isPart: true,
      name,
      isFolder,
      files,
      bytes,
      modifiedAt: new Date(modifiedMs).toISOString(),
      onlyCopies,
      spare:
        onlyCopies.files === 0 && !repositories.some(mayHoldWork) && !this.#unread.has(name) && !this.#unread.has(''),
      repositories,
      owner: this.#finding.owned?.find((child) => child.name === name)?.owner ?? this.#finding.owner ?? null,
    };
  }

  /** Empty for the finding itself. */
  #childHolding(hostPath: string): string {
    const start = this.#finding.hostPath.length + 1;
    const end = hostPath.indexOf(sep, start);
    return hostPath.slice(start, end < 0 ? undefined : end);
  }
}
