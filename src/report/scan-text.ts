import { counted } from '../collections/wording.ts';
import { MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import type { Disks } from '../host/locate.ts';
import { onDrive } from '../paths/windows-path.ts';
import type { Place } from '../paths/drive-map.ts';
import { printable } from '../paths/printable.ts';
import type { QuarantineSummary } from '../remediate/store/runs.ts';
import { hasAnswered } from '../scan/drives.ts';
import type { Finding, Skipped } from '../scan/finding.ts';
import type { TopLitter } from '../scan/project/top.ts';
import type { ScanResult, Scope } from '../scan/scan.ts';
import { mayGo } from '../selection/verdict.ts';
import { risksIn } from '../worktree/risks.ts';
import { describeGroup, type FindingGroup, groupFindings, MOST_UNGROUPED } from './finding-groups.ts';
import { briefLines, type FindingView, findingLines, headline } from './finding-text.ts';
import { describeUnreadable, formatBytes, formatTotalBytes } from './format.ts';
import { commandLine, pathArgument } from './suggest.ts';

export const NOT_WINDOWS = [
  'This is not Windows, so there are no drives and nothing to scan.',
  'Run drive-litter demo to see what it finds there.',
  `To scan drives that are mounted here, set ${MOUNT_ROOT_VARIABLE} to their folder (/mnt under WSL).`,
];

export interface ScanView extends FindingView {
  /** Needed to group a project's findings by repository. */
  disks?: Pick<Disks, 'files' | 'drives'>;
  verbose?: boolean | undefined;
  /** Whether a person is at the terminal, as `triage` needs. */
  interactive?: boolean;
}

const SKIP_REASONS: Record<Skipped['reason'], string> = {
  link: 'it is a link or holds only links, which are never followed',
  'holds-cwd':
    'it holds the current folder, so it is probably deliberate. It was not checked, and whatever an unconverted path sends there lands among your own files',
  tracked: 'it looks like litter, but git tracks it',
  ignored: 'it is ignored by your settings',
};

const NAMES_AT_TOP = 5;
/** Past this many findings, `triage` is named even where no person may be reading. */
const SEVERAL = 3;

/** Several findings that would take more lines than this are told in brief. */
const LONG_REPORT = 40;

/** A short report ends with the `reminders`, and a long one with its summary and the one next step. */
export function scanLines(result: ScanResult, scope: Scope, view: ScanView, reminders: string[][] = []): string[] {
  if (result.status === 'not-windows') return joinParagraphs([NOT_WINDOWS, ...reminders]);
  const { findings } = result;
  const inFull = joinParagraphs(findingParagraphs(findings, scope, view, findingLines));
  const passedOver = [...skippedLines(result, scope, view), ...unreadableLines(result, view)];
  const found = printable(summary(result, scope));
  if (findings.length <= SEVERAL || inFull.length <= LONG_REPORT)
    return joinParagraphs([inFull, passedOver, [found, ...closingLines(result, view)], ...reminders]);
  return joinParagraphs([
    view.verbose ? inFull : joinParagraphs(findingParagraphs(findings, scope, view, briefLines)),
    passedOver,
    ...reminders,
    [found, ...tallyLines(findings), ...closingLines(result, view)],
  ]);
}

export function joinParagraphs(paragraphs: readonly string[][]): string[] {
  return paragraphs.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}

/** Past a handful, only the findings that need special care are shown in full. */
function findingParagraphs(
  findings: readonly Finding[],
  { project }: Scope,
  view: ScanView,
  linesOf: typeof findingLines,
): string[][] {
  const { disks, verbose, scopeArguments } = view;
  const isPlain = ({ repositories, blockers, isTracked, gone }: Finding): boolean =>
    Boolean(isTracked || gone) || repositories.length + blockers.length === 0;
  const isLong = findings.length > MOST_UNGROUPED && !verbose;
  const brief = !isLong
    ? []
    : (project
        ? findings
        : findings.slice(MOST_UNGROUPED).filter(({ confidence, gone }) => confidence === 'high' || gone)
      ).filter(isPlain);
  const inBrief = new Set(brief);
  const cleanAll =
    linesOf === findingLines &&
    brief.some((finding) => mayGo(finding, 'clean')) &&
    commandLine('clean', ...scopeArguments);
  return [
    ...findings.filter((finding) => !inBrief.has(finding)).map((finding) => linesOf(finding, view)),
    project && disks
      ? groupLines(groupFindings(disks, project, brief), view)
      : brief.map((finding) => headline(finding, view)),
    [
      ...(brief.length > 0 || linesOf === briefLines ? ['Add --verbose to see each finding in full.'] : []),
      ...(brief.some(({ isTracked }) => isTracked)
        ? ['What git tracks is never moved: rename it, or have git stop tracking it.']
        : []),
      ...(cleanAll ? [`${cleanAll}    quarantines every high-confidence finding that holds no work`] : []),
    ],
  ];
}

function groupLines(groups: readonly FindingGroup<Finding>[], { style }: ScanView): string[] {
  const sorted = groups.toSorted(
    ({ folder: left }, { folder: right }) => Number(left.path > right.path) - Number(left.path < right.path),
  );
  return sorted.flatMap((group, index) => {
    const { folder, items } = group;
    const low = items.filter(({ confidence }) => confidence === 'low').length;
    const facts = [
      describeGroup(group),
      formatTotalBytes(items),
      ...(low > 0 ? [style.yellow(low === items.length ? 'low confidence' : `${low} of low confidence`)] : []),
    ];
    const heading = sorted[index - 1]?.folder.path === folder.path ? [] : [style.bold(printable(folder.path))];
    return [...heading, `  ${facts.join('  ·  ')}`];
  });
}

function skippedLines({ skipped, drives }: ScanResult, { tracking }: Scope, { style, verbose }: ScanView): string[] {
  const lines = Object.entries(SKIP_REASONS).flatMap(([reason, why]) => {
    const paths = skipped.flatMap((entry) => (entry.reason === reason ? entry.path : [])).sort();
    // The user wrote these down, and need not read them again on every scan.
    if (reason === 'ignored' && !verbose && paths.length > 1)
      return `Skipped ${counted(paths.length, 'path')} that your settings ignore, which --verbose lists.`;
    const shown = verbose || paths.length <= MOST_UNGROUPED ? paths : paths.slice(0, 3);
    const more = paths.length - shown.length;
    return [
      ...shown.map((path) => `Skipped ${path}: ${why}.`),
      ...(more > 0 ? [`Skipped ${counted(more, 'more path')} for that reason, which --verbose lists.`] : []),
    ];
  });
  return [
    ...lines,
    ...(!tracking && skipped.some(({ reason }) => reason === 'tracked')
      ? ['Add --tracked to report what git tracks too.']
      : []),
    ...drives.flatMap(({ letter, state }) =>
      state === 'no-media' ? `Skipped ${onDrive(letter)}: it has no disc in it.` : [],
    ),
  ].map((line) => style.dim(printable(line)));
}

function unreadableLines({ unreadable }: ScanResult, { style }: ScanView): string[] {
  return unreadable.map((each) => style.yellow(describeUnreadable(each)));
}

function summary({ findings, drives, unreadable, skipped }: ScanResult, { project, sinceMs, tracking }: Scope): string {
  const letters = drives
    .filter((drive) => hasAnswered(drive) && !skipped.some(({ path }) => path === onDrive(drive.letter)))
    .map(({ letter, aliasOf }) => `${letter}:${aliasOf ? ` (the same as ${aliasOf}:)` : ''}`);
  if (!project && letters.length === 0) return 'No drive was scanned.';
  const where = project
    ? `${tracking === 'staged' ? 'among the staged names ' : ''}in ${project.path}`
    : `on ${letters.join(', ')}`;
  const when = sinceMs === undefined ? '' : ` since ${new Date(sinceMs).toISOString().replace(/\.\d+/, '')}`;
  const found = findings.length > 0 ? counted(findings.length, 'finding') : 'No litter found';
  const unchecked = skipped.find(({ reason }) => reason === 'holds-cwd');
  const outside = unchecked ? `, outside ${unchecked.path}` : '';
  return `${found} ${where}${when}${outside}${unreadable.length > 0 ? ', but the scan is incomplete' : ''}.`;
}

function tallyLines(findings: readonly Finding[]): string[] {
  const tally = (confidence: Finding['confidence'], meaning: string): string[] => {
    const some = findings.filter((finding) => finding.confidence === confidence);
    return some.length > 0 ? [`  ${counted(some.length, 'is', 'are')} ${meaning} (${formatTotalBytes(some)}).`] : [];
  };
  const checkouts = findings.flatMap(({ repositories }) => repositories);
  const withWork = checkouts.filter(({ riskCounts }) => risksIn(riskCounts).length > 0).length;
  return [
    ...tally('high', 'litter, with high confidence'),
    ...tally('low', 'of low confidence, so look before you clean'),
    ...(withWork > 0
      ? [`  ${counted(withWork, 'git checkout in them holds', 'git checkouts in them hold')} work.`]
      : []),
  ];
}

function closingLines({ findings }: ScanResult, { interactive, scopeArguments }: ScanView): string[] {
  const movable = findings.filter(({ isTracked }) => !isTracked);
  const isAstray = movable.some(({ confidence, intendedPath }) => confidence === 'high' && intendedPath);
  const hasChoices = movable.length > 1 || movable.some(({ confidence }) => confidence === 'low');
  const triage = (interactive ? hasChoices : movable.length > SEVERAL) && commandLine('triage', ...scopeArguments);
  return [
    ...(isAstray
      ? ["Whatever made this wrote to a path it did not intend. Check that run's results before trusting them."]
      : []),
    ...(triage ? [`To go through them one by one, in a terminal: ${triage}`] : []),
  ];
}

export function topLitterLines({ project, candidates }: TopLitter): string[] {
  const nameOf = ({ hostPath }: Place): string => hostPath.slice(project.hostPath.length).replace(/^[/\\]/, '');
  const names = [...candidates.slice(0, NAMES_AT_TOP).map(nameOf), ...(candidates.length > NAMES_AT_TOP ? ['…'] : [])];
  const command = commandLine('scan', '--project', pathArgument(project));
  return [
    `The top of this repository has ${counted(candidates.length, 'name')} that may be litter: ${names.join(', ')}`,
    ...(command ? [`To search all of it: ${command}`] : []),
  ].map(printable);
}

export function quarantineLines({ runs, bytes, unreadable }: QuarantineSummary, projectArguments: string[]): string[] {
  const history = commandLine('history', ...projectArguments) ?? 'drive-litter history';
  const held = `The quarantine holds ${formatBytes(bytes)} from ${counted(runs, 'run')}, until you purge it. To list it: ${history}`;
  return [
    ...(runs > 0 ? [held] : []),
    ...unreadable.map(({ path, reason }) => printable(`The quarantine at ${path} could not be read: ${reason}.`)),
  ];
}

export function interruptedRunLines(runIds: readonly string[], projectArguments: string[]): string[] {
  return runIds.map((runId) => {
    const undo = commandLine('undo', runId, ...projectArguments) ?? `drive-litter undo ${runId}`;
    return `Run ${runId} was interrupted. To put everything back: ${undo}`;
  });
}
