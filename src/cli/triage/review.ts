// The pass over a list of findings. Looking inside one starts the same pass over its children.
import { placeOf } from '../../paths/drive-map.ts';
import { printable } from '../../paths/printable.ts';
import { abridgeLines } from '../../report/abridge.ts';
import { formatAge, formatBytes, formatTable } from '../../report/format.ts';
import { labelWidth, type MenuItem } from '../../report/prompts.ts';
import { pathArgument } from '../../report/suggest.ts';
import type { Style } from '../../report/terminal.ts';
import { triageRows, triageSummary } from '../../report/triage-text.ts';
import { contentsOf } from '../../selection/contents.ts';
import { checkoutOf, type Proven } from '../../selection/item.ts';
import type { Picked, Selection } from '../../selection/selection.ts';
import { mayGo } from '../../selection/verdict.ts';
import { isRemovable, isSpareLeftover, withHolders, withVerdict } from '../../selection/worktrees.ts';
import { parentFolder } from '../../worktree/checkout.ts';
import type { OpenScope } from '../scope.ts';
import type { Decisions } from './decisions.ts';
import type { Dialogue } from './dialogue.ts';
import { askAboutRescue, showDifferences } from './rescue-questions.ts';

export interface Triage {
  opened: OpenScope;
  selection: Selection;
  style: Style;
  dialogue: Dialogue;
  decisions: Decisions;
}

type TriageAnswer = 'inside' | 'diff' | 'keep' | 'ignore' | 'rescue' | 'rescue-to' | 'clean' | 'keep-rest';

const TICK_LITTER = 'Tick what to clean. What is proven spare is ticked; the rest comes next.';
const TICK_WORKTREES = 'Tick the worktrees to clean. The finished ones are ticked.';

/** Largest first. */
export async function weighed(selection: Selection, picked: Picked): Promise<Proven[]> {
  const items = await withHolders(selection.scanner, await selection.items(picked));
  return (await selection.proven(items)).sort((left, right) => right.bytes - left.bytes);
}

export async function review(triage: Triage, findings: readonly Proven[]): Promise<void> {
  const ticked = await tickForCleaning(triage, findings);
  for (const finding of ticked) clean(triage, finding);

  const rest = findings.filter((finding) => !ticked.has(finding));
  for (const [index, finding] of rest.entries()) {
    if ((await decide(triage, finding, rest.length - index - 1)) === 'keep-rest') return;
  }
}

async function tickForCleaning({ dialogue }: Triage, findings: readonly Proven[]): Promise<Set<Proven>> {
  if (findings.length < 2 || findings.every(({ blockers }) => blockers.length > 0)) return new Set();
  const labels = triageRows(findings, labelWidth(), Date.now());
  const rows = findings.map((finding, index) => ({
    label: labels[index] ?? '',
    ticked: startsTicked(finding),
    disabled: finding.blockers.length > 0,
  }));
  const positions = await dialogue.tick(findings[0]?.kind === 'worktree' ? TICK_WORKTREES : TICK_LITTER, rows);
  return new Set(findings.filter((_, index) => positions.has(index)));
}

function startsTicked(finding: Proven): boolean {
  if (finding.kind !== 'worktree') return mayGo(finding, 'ticked');
  const worktree = withVerdict(finding);
  return isSpareLeftover(worktree) || isRemovable(worktree);
}

/** What was chosen as spare is proven again when the plan is made. */
function clean({ decisions, opened }: Triage, finding: Proven): void {
  const isWorktree = finding.kind === 'worktree';
  const { state, commonDir } = checkoutOf(finding) ?? {};
  if (isWorktree && commonDir && (finding.gone || state === 'stale'))
    decisions.repos.add(pathArgument(placeOf(opened.scanner.machine.drives, parentFolder(commonDir))));
  decisions.add({
    action: isWorktree ? 'clean-worktree' : 'clean',
    paths: [pathArgument(finding)],
    safe: mayGo(finding, 'ticked'),
  });
}

async function decide(triage: Triage, finding: Proven, following: number): Promise<TriageAnswer> {
  triage.dialogue.show(triageSummary(finding, triage.style, Date.now()));
  for (;;) {
    const action = await triage.dialogue.chooseOne(
      `What about ${printable(finding.path)}?`,
      menuFor(triage, finding, following),
    );
    if (await isSettledBy(action, triage, finding)) return action;
  }
}

async function isSettledBy(action: TriageAnswer, triage: Triage, finding: Proven): Promise<boolean> {
  if (action === 'inside') return lookInside(triage, finding);
  if (action === 'rescue' || action === 'rescue-to') return askAboutRescue(triage, finding, action === 'rescue-to');
  if (action === 'diff') await showDifferences(triage, finding);
  if (action === 'clean') clean(triage, finding);
  if (action === 'ignore') triage.decisions.lists.ignore.push(pathArgument(finding));
  return action !== 'diff';
}

/** The first item is what Enter alone chooses, so it changes nothing. */
function menuFor({ opened }: Triage, finding: Proven, following: number): MenuItem<TriageAnswer>[] {
  const { hostPath, intendedPath, blockers, gone } = finding;
  const isFolder = opened.scanner.machine.files.lstatSync(hostPath, { throwIfNoEntry: false })?.isDirectory();
  const canMove = blockers.length === 0;
  const canRescue = canMove && !gone && finding.kind !== 'worktree';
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
async function lookInside(triage: Triage, finding: Proven): Promise<boolean> {
  const {
    selection,
    opened: { scanner, withProgress },
  } = triage;
  const work = <Result>(read: () => Promise<Result>): Promise<Result> => triage.dialogue.work(() => withProgress(read));
  const children = await work(async () => weighed(selection, await selection.childrenOf(finding)));
  if (children.length === 0) {
    const [contents] = await work(() => contentsOf(scanner, [finding]));
    const rows = (contents?.entries ?? []).map(({ name, bytes, modifiedMs }) => [
      formatBytes(bytes).padStart(9),
      printable(name),
      formatAge(new Date(modifiedMs).toISOString(), Date.now()),
    ]);
    triage.dialogue.show(
      rows.length > 0 ? [...abridgeLines(formatTable(rows), 30), 'A checkout moves whole.'] : ['It is empty.'],
    );
    return false;
  }

  triage.dialogue.show(abridgeLines(triageRows(children, labelWidth(), Date.now())));
  const answer = await triage.dialogue.chooseOne('Decide on these separately?', [
    { value: 'separately', label: 'Yes' },
    { value: 'whole', label: `No, decide on all of ${printable(finding.path)}` },
  ]);
  if (answer === 'separately') await review(triage, children);
  return answer === 'separately';
}
