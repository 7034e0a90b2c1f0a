// The pass over a list of findings. Looking inside one starts the same pass over its children.
import { printable } from '../../paths/printable.ts';
import { abridgeLines } from '../../report/abridge.ts';
import { formatAge, formatBytes, formatTable } from '../../report/format.ts';
import { chooseOne, labelWidth, type MenuItem, show, tick } from '../../report/prompts.ts';
import { pathArgument } from '../../report/suggest.ts';
import type { Style } from '../../report/terminal.ts';
import { triageRows, triageSummary } from '../../report/triage-text.ts';
import { childrenOf } from '../../scan/children.ts';
import { type WeighedFinding, weighChildren } from '../../scan/weighed-findings.ts';
import type { OpenScope } from '../scope.ts';
import type { Decisions } from './decisions.ts';
import { askAboutRescue, showDifferences } from './rescue-questions.ts';

export interface Triage {
  opened: OpenScope;
  style: Style;
  decisions: Decisions;
}

type TriageAnswer = 'inside' | 'diff' | 'keep' | 'ignore' | 'rescue' | 'rescue-to' | 'clean' | 'keep-rest';

export async function review(triage: Triage, findings: readonly WeighedFinding[]): Promise<void> {
  const ticked = await tickForCleaning(triage, findings);
  for (const finding of ticked) clean(triage, finding);

  const rest = findings.filter((finding) => !ticked.has(finding));
  for (const [index, finding] of rest.entries()) {
    if ((await decide(triage, finding, rest.length - index - 1)) === 'keep-rest') return;
  }
}

async function tickForCleaning({ style }: Triage, findings: readonly WeighedFinding[]): Promise<Set<WeighedFinding>> {
  if (findings.length < 2 || findings.every(({ blockers }) => blockers.length > 0)) return new Set();
  const labels = triageRows(findings, labelWidth(), Date.now());
  const rows = findings.map((finding, index) => ({
    label: labels[index] ?? '',
    ticked: startsTicked(finding),
    disabled: finding.blockers.length > 0,
  }));
  const positions = await tick('Tick what to clean. What is proven spare is ticked; the rest comes next.', rows, style);
  return new Set(findings.filter((_, index) => positions.has(index)));
}

function startsTicked({ proof, owner, owned = [], blockers }: WeighedFinding): boolean {
  return proof.spare && !owner && owned.length + blockers.length === 0;
}

/** What was chosen as spare is proven again when the plan is made. */
function clean({ decisions }: Triage, finding: WeighedFinding): void {
  decisions.add({ action: 'clean', paths: [pathArgument(finding)], safe: startsTicked(finding) });
}

async function decide(triage: Triage, finding: WeighedFinding, following: number): Promise<TriageAnswer> {
  show(triageSummary(finding, triage.style, Date.now()));
  for (;;) {
    const action = await chooseOne(`What about ${printable(finding.path)}?`, menuFor(triage, finding, following));
    if (await isSettledBy(action, triage, finding)) return action;
  }
}

async function isSettledBy(action: TriageAnswer, triage: Triage, finding: WeighedFinding): Promise<boolean> {
  if (action === 'inside') return lookInside(triage, finding);
  if (action === 'rescue' || action === 'rescue-to') return askAboutRescue(triage, finding, action === 'rescue-to');
  if (action === 'diff') await showDifferences(triage, finding);
  if (action === 'clean') clean(triage, finding);
  if (action === 'ignore') triage.decisions.ignored.push(pathArgument(finding));
  return action !== 'diff';
}

/** The first item is what Enter alone chooses, so it changes nothing. */
function menuFor({ opened }: Triage, finding: WeighedFinding, following: number): MenuItem<TriageAnswer>[] {
  const { hostPath, intendedPath, blockers, gone } = finding;
  const isFolder = opened.scanner.machine.files.lstatSync(hostPath, { throwIfNoEntry: false })?.isDirectory();
  const canMove = blockers.length === 0;
  const canRescue = canMove && !gone;
  const items: (MenuItem<TriageAnswer> | false | null | undefined | '')[] = [
    { value: 'keep', label: 'Keep', hint: 'ask again next time' },
    isFolder && { value: 'inside', label: 'Look inside' },
    canRescue && intendedPath && { value: 'diff', label: 'Compare', hint: printable(`with ${intendedPath}`) },
    canRescue && intendedPath && { value: 'rescue', label: 'Rescue', hint: printable(`to ${intendedPath}`) },
    canRescue && { value: 'rescue-to', label: 'Move to a folder of my choice' },
    canMove && { value: 'clean', label: 'Clean', hint: 'into the quarantine' },
    !gone && { value: 'ignore', label: 'Ignore', hint: 'never report it again' },
    following > 0 && { value: 'keep-rest', label: `Keep this and the other ${following}` },
  ];
  return items.flatMap((item) => item || []);
}

/** Resolves to whether the children were decided on, in the finding's place. */
async function lookInside(triage: Triage, finding: WeighedFinding): Promise<boolean> {
  const { scanner, scope, withProgress } = triage.opened;
  const children = await withProgress(() => weighChildren(scanner, scope, finding));
  if (children.length === 0) {
    const listed = await withProgress(() => childrenOf(scanner, finding));
    const rows = listed.map(({ name, bytes, modifiedAt }) => [
      formatBytes(bytes).padStart(9),
      printable(name),
      formatAge(modifiedAt, Date.now()),
    ]);
    show(rows.length > 0 ? [...abridgeLines(formatTable(rows), 30), 'A checkout moves whole.'] : ['It is empty.']);
    return false;
  }

  show(abridgeLines(triageRows(children, labelWidth(), Date.now())));
  const answer = await chooseOne('Decide on these separately?', [
    { value: 'separately', label: 'Yes' },
    { value: 'whole', label: `No, go back to ${printable(finding.path)}` },
  ]);
  if (answer === 'separately') await review(triage, children);
  return answer === 'separately';
}
