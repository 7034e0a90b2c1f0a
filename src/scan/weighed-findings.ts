// Findings and their children, each with the proof of whether it is spare. They are what `triage` asks about.
import { dirname } from 'node:path';
import { exists } from '../host/file-system.ts';
import type { Finding, Unreadable } from './finding.ts';
import { childParts, ownerOf } from './parts.ts';
import type { Scanner, Scope } from './scan.ts';
import { type Proof, proveSpare } from './second-copies/prove.ts';
import { allTargets, namedTargets } from './targets.ts';

export interface WeighedFinding extends Finding {
  proof: Proof;
  /** The program that keeps it there on purpose. */
  owner: string | undefined;
}

/** Largest first. */
export async function weighFindings(
  scanner: Scanner,
  scope: Scope,
): Promise<{ findings: WeighedFinding[]; unreadable: Unreadable[] }> {
  const { targets, unreadable } = await allTargets(scanner, scope);
  return { findings: await weigh(scanner, targets, () => undefined), unreadable };
}

/** Largest first, and none for a file or a checkout. A folder that holds only one folder is passed through. */
export async function weighChildren(scanner: Scanner, scope: Scope, parent: WeighedFinding): Promise<WeighedFinding[]> {
  const { machine } = scanner;
  let parts = childParts(machine, { typed: parent.path, root: parent, part: parent, isMatch: false });
  for (let [only] = parts; only && parts.length === 1; [only] = parts) {
    const inner = childParts(machine, only);
    if (inner.length === 0) break;
    parts = inner;
  }
  if (parts.length === 0) return [];

  // A stale entry has no folder to be listed by. One that lies deeper goes with the child above it.
  const children = new Set(parts.map(({ part }) => part.hostPath));
  const liesInChild = (hostPath: string): boolean =>
    children.has(hostPath) || (hostPath !== dirname(hostPath) && liesInChild(dirname(hostPath)));
  const stale = parent.repositories
    .map(({ hostPath }) => hostPath)
    .filter((hostPath) => !liesInChild(hostPath) && !exists(machine.files, hostPath));
  const targets = await namedTargets(scanner, scope, [...children, ...stale]);
  return weigh(
    scanner,
    targets,
    (part) => parent.owner ?? (parent.isPart ? undefined : ownerOf({ root: parent, part })),
  );
}

async function weigh(
  scanner: Scanner,
  findings: readonly Finding[],
  owner: (finding: Finding) => string | undefined,
): Promise<WeighedFinding[]> {
  const proofs = await proveSpare(scanner, findings);
  return findings
    .flatMap((finding, index) => (proofs[index] ? { ...finding, proof: proofs[index], owner: owner(finding) } : []))
    .sort((left, right) => right.bytes - left.bytes);
}
