import { MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import { printable } from '../paths/printable.ts';
import { hasAnswered } from '../scan/drives.ts';
import type { Skipped } from '../scan/finding.ts';
import type { ScanResult, Scope } from '../scan/scan.ts';
import { type FindingView, findingLines, headline } from './finding-text.ts';
import { counted } from './format.ts';
import { commandLine } from './suggest.ts';

export const NOT_WINDOWS = [
  'This is not Windows, so there are no drives and nothing to scan.',
  'Run drive-litter demo to see what it finds there.',
  `To scan drives that are mounted here, set ${MOUNT_ROOT_VARIABLE} to their folder (/mnt under WSL).`,
];

const SKIP_REASONS: Record<Skipped['reason'], string> = {
  link: 'it is a link or holds only links, which are never followed',
  'holds-cwd': 'it holds the current folder and is probably deliberate',
  tracked: 'git tracks it',
  ignored: 'it is ignored by your settings',
};

/** Past this many, a finding that needs no special care takes one line. */
const FINDINGS_IN_FULL = 10;

export function scanLines(result: ScanResult, scope: Scope, view: FindingView): string[] {
  if (result.status === 'not-windows') return NOT_WINDOWS;
  const { findings, skipped, unreadable } = result;
  const { style } = view;
  const brief = findings
    .slice(FINDINGS_IN_FULL)
    .filter(
      ({ repositories, blockers, confidence }) => repositories.length + blockers.length === 0 && confidence === 'high',
    );
  const inBrief = new Set(brief);
  const cleanAll = commandLine('clean', ...view.scopeArguments);

  const paragraphs = [
    ...findings.filter((finding) => !inBrief.has(finding)).map((finding) => findingLines(finding, view)),
    brief.map((finding) => headline(finding, view)),
    brief.length > 0 && cleanAll ? [`${cleanAll}    quarantines every high-confidence finding that holds no work`] : [],
    [
      ...skipped.map(({ path, reason }) => style.dim(printable(`Skipped ${path}: ${SKIP_REASONS[reason]}.`))),
      ...unreadable.map(({ path, reason }) => style.yellow(printable(`Could not read ${path}: ${reason}.`))),
    ],
    [printable(summary(result, scope)), ...warning(result)],
  ];
  return paragraphs.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}

function summary({ findings, drives, unreadable, skipped }: ScanResult, { project, sinceMs }: Scope): string {
  const letters = drives
    .filter((drive) => hasAnswered(drive) && !skipped.some(({ path }) => path === `${drive.letter}:\\`))
    .map(({ letter, aliasOf }) => `${letter}:${aliasOf ? ` (the same as ${aliasOf}:)` : ''}`);
  if (!project && letters.length === 0) return 'No drive was scanned.';
  const where = project ? `in ${project.path}` : `on ${letters.join(', ')}`;
  const when = sinceMs === undefined ? '' : ` since ${new Date(sinceMs).toISOString().replace(/\.\d+/, '')}`;
  const found = findings.length > 0 ? counted(findings.length, 'finding') : 'No litter found';
  return `${found} ${where}${when}${unreadable.length > 0 ? ', but the scan is incomplete' : ''}.`;
}

function warning({ findings }: ScanResult): string[] {
  if (!findings.some(({ confidence }) => confidence === 'high')) return [];
  return ["Whatever made this wrote to a path it did not intend. Check that run's results before trusting them."];
}

export function interruptedRunLines(runIds: readonly string[], projectArguments: string[]): string[] {
  return runIds.map((runId) => {
    const undo = commandLine('undo', runId, ...projectArguments) ?? `drive-litter undo ${runId}`;
    return `Run ${runId} was interrupted. To put everything back: ${undo}`;
  });
}
