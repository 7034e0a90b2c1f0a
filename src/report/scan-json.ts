import type { FindingContents } from '../scan/children.ts';
import type { TopLitter } from '../scan/project/top.ts';
import type { Finding } from '../scan/finding.ts';
import type { ScanResult } from '../scan/scan.ts';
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

export function childrenDocument(inspections: readonly FindingContents[]): object[] {
  return inspections
    .flatMap((inspection) => inspection.children)
    .sort((left, right) => right.bytes - left.bytes)
    .map(({ path, files, bytes, modifiedAt, onlyCopies, spare, repositories, owner }) => ({
      path,
      files,
      bytes,
      modifiedAt,
      onlyCopies: onlyCopies.files,
      onlyCopyBytes: onlyCopies.bytes,
      spare,
      checkouts: repositories.length,
      owner,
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
    intendedPath,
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
