import type { TopLitter } from '../scan/project/top.ts';
import type { Finding } from '../scan/finding.ts';
import type { ScanResult } from '../scan/scan.ts';
import type { Contents } from '../selection/contents.ts';
import { mayGo } from '../selection/verdict.ts';
import { repositoryJson } from './repository-text.ts';

// Fields are picked one by one: this is a published format, and must not grow with the types behind it.

export function scanDocument({ status, drives, findings, skipped, unreadable }: ScanResult): object {
  return {
    status,
    drives: drives.map(({ letter, state, aliasOf, reason }) => ({ letter, state, aliasOf, reason })),
    findings: findings.map(findingDocument),
    skipped,
    unreadable,
  };
}

export function childrenDocument(contents: readonly Contents[]): object[] {
  return contents
    .flatMap(({ entries }) => entries)
    .sort((left, right) => right.bytes - left.bytes)
    .map((entry) => ({
      path: entry.path,
      files: entry.files,
      bytes: entry.bytes,
      modifiedAt: new Date(entry.modifiedMs).toISOString(),
      onlyCopies: entry.proof.onlyCopies.files,
      onlyCopyBytes: entry.proof.onlyCopies.bytes,
      spare: mayGo(entry, 'spare'),
      checkouts: entry.repositories.length,
      owner: entry.owner ?? null,
    }));
}

export function topLitterDocument(top: TopLitter | undefined): object[] {
  return top?.candidates.map(({ path, kind, confidence }) => ({ path, kind, confidence })) ?? [];
}

export function findingDocument(finding: Finding): object {
  const { path, hostPath, kind, confidence, evidence, intendedPath, files, bytes, createdAt, modifiedAt } = finding;
  return {
    path,
    hostPath,
    kind,
    confidence,
    evidence,
    // A leftover's only leads its proof to the repository.
    intendedPath: finding.leftover ? null : intendedPath,
    files,
    bytes,
    createdAt,
    modifiedAt,
    repositories: finding.repositories.map(repositoryJson),
    action: finding.action,
    unreadable: finding.unreadable,
    blockers: finding.blockers,
    owned: finding.owned,
    gone: finding.gone,
    tracked: finding.isTracked,
  };
}
