// The questions that a rescue raises. A trial plan, which changes nothing, shows which of them must be asked.
import { counted } from '../../collections/wording.ts';
import { UserError } from '../../host/errors.ts';
import { printable } from '../../paths/printable.ts';
import type { Comparison, Plan } from '../../remediate/plan.ts';
import { plan, type RescueChoice } from '../../remediate/planning/plan-choices.ts';
import { type Preference, twinDiff } from '../../remediate/planning/twins.ts';
import { runHostOf } from '../../remediate/run-host.ts';
import { abridgeLines } from '../../report/abridge.ts';
import { pathArgument } from '../../report/suggest.ts';
import { colouredDiff, describeDifference, describeWarning } from '../../report/twin-text.ts';
import type { Finding } from '../../scan/finding.ts';
import type { Triage } from './review.ts';

const MOST_DIFF_LINES = 200;

const PREFERENCE_ITEMS: { value: Preference; label: string }[] = [
  { value: 'newer', label: 'Keep the newer' },
  { value: 'litter', label: "Keep the litter's" },
  { value: 'intended', label: 'Keep the one at the intended path' },
];

/** Resolves to false if it cannot be rescued, having said why. */
export async function askAboutRescue(triage: Triage, finding: Finding, elsewhere: boolean): Promise<boolean> {
  const to = elsewhere ? await triage.dialogue.askForText('Into which folder? Empty goes back.') : undefined;
  const path = pathArgument(finding);
  const choice: RescueChoice = { action: 'rescue', paths: [path], to };
  const trial = await tryOut(triage, [choice]);
  const comparisons = trial ? comparisonsIn(trial) : [];
  const twins = comparisons.filter(({ difference }) => difference);
  if (!trial || trial.items.length + twins.length === 0) {
    triage.dialogue.show(abridgeLines(refusalLines(trial)));
    return false;
  }

  const settled = twins.length > 0 ? await settleTwins(triage, twins, choice) : [];
  const choices = [...settled, choice];
  // A twin that is about to replace the intended file arrives too, so warnings are asked for after settling.
  const settledTrial = twins.length > 0 ? await tryOut(triage, choices) : trial;
  const warnings = (settledTrial ? comparisonsIn(settledTrial) : []).flatMap((each) => each.warnings ?? []);
  if (warnings.length > 0) {
    triage.dialogue.show(
      abridgeLines(warnings.map((warning) => triage.style.yellow(printable(describeWarning(warning))))),
    );
    const answer = await triage.dialogue.chooseOne(`Move ${warnings.length === 1 ? 'this file' : 'these files'} too?`, [
      { value: 'hold', label: 'No, hold back' },
      { value: 'move', label: 'Yes, move' },
    ]);
    for (const each of choices) each.holdBack = answer === 'hold';
  }

  const leftOver = refusalLines(twins.length + warnings.length > 0 ? await tryOut(triage, choices) : trial);
  const cleansRest = leftOver.length > 0 && (await askAboutRest(triage, finding, leftOver));
  for (const each of choices) triage.decisions.add(each, each !== choice);
  if (cleansRest) triage.decisions.add({ action: 'clean', paths: [path] });
  return true;
}

export async function showDifferences(triage: Triage, finding: Finding): Promise<void> {
  const trial = await tryOut(triage, [{ action: 'rescue', paths: [pathArgument(finding)] }]);
  if (!trial) return;
  const comparisons = comparisonsIn(trial);
  const twins = comparisons.filter(({ difference }) => difference);
  const others = comparisons.filter(({ difference }) => !difference);
  triage.dialogue.show(
    abridgeLines(others.map(({ status, intendedPath }) => printable(`${status.padEnd(9)}  at ${intendedPath}`))),
  );
  if (comparisons.length === 0) triage.dialogue.show(abridgeLines(refusalLines(trial)));
  await showDiffs(triage, twins);
}

/** Sets the choice's preference, or resolves to one choice for each file that was settled by itself. */
async function settleTwins(triage: Triage, twins: Comparison[], choice: RescueChoice): Promise<RescueChoice[]> {
  triage.dialogue.show(abridgeLines(twins.map(twinLine)));
  const question = `${counted(twins.length, 'file differs', 'files differ')} from what is there. The loser is quarantined.`;
  // With --to, a single file would land at the top of the folder and not at its place below it.
  const mayAskEach = twins.length > 1 && choice.to === undefined;
  for (;;) {
    const answer = await triage.dialogue.chooseOne(question, [
      { value: 'diff', label: 'See the differences' },
      ...PREFERENCE_ITEMS,
      ...(mayAskEach ? [{ value: 'each' as const, label: 'Decide file by file' }] : []),
      { value: 'leave', label: 'Move neither' },
    ]);
    if (answer === 'each') return settleEach(triage, twins, choice);
    if (answer === 'diff') await showDiffs(triage, twins);
    else {
      if (answer !== 'leave') choice.prefer = answer;
      return [];
    }
  }
}

async function settleEach(triage: Triage, twins: Comparison[], tree: RescueChoice): Promise<RescueChoice[]> {
  const choices: RescueChoice[] = [];
  // What is left for the tree's own choice differs only in its line endings, or is to stay as it is at the intended path.
  tree.prefer = 'intended';
  for (const twin of twins.filter(({ difference }) => !difference?.lineEndingsOnly)) {
    await showDiffs(triage, [twin]);
    const prefer = await triage.dialogue.chooseOne(
      printable(`Which ${twin.intendedPath}?`),
      PREFERENCE_ITEMS.slice(1).toReversed(),
    );
    if (prefer === 'litter') choices.push({ action: 'rescue', paths: [twin.path.replaceAll('\\', '/')], prefer });
  }
  return choices;
}

async function askAboutRest(triage: Triage, { path }: Finding, leftOver: string[]): Promise<boolean> {
  triage.dialogue.show(abridgeLines(leftOver));
  const answer = await triage.dialogue.chooseOne(`That stays behind in ${printable(path)}. What then?`, [
    { value: 'keep', label: 'Keep it there' },
    { value: 'clean', label: 'Clean it', hint: 'into the quarantine' },
  ]);
  return answer === 'clean';
}

async function showDiffs(triage: Triage, twins: readonly Comparison[]): Promise<void> {
  const { opened, style } = triage;
  const inLineEndings = twins.filter(({ difference }) => difference?.lineEndingsOnly);
  triage.dialogue.show(abridgeLines(inLineEndings.map(twinLine), 3));
  for (const twin of twins.filter(({ difference }) => !difference?.lineEndingsOnly)) {
    const diff = await triage.dialogue.work(() => twinDiff(runHostOf(opened.scanner), twin));
    triage.dialogue.show([twinLine(twin), ...abridgeLines(colouredDiff(diff, style), MOST_DIFF_LINES)]);
  }
}

/** Undefined if there can be no such plan. The reason is shown, since one bad answer must not end the pass. */
function tryOut({ opened, dialogue }: Triage, choices: RescueChoice[]): Promise<Plan | undefined> {
  return dialogue.work(async () => {
    try {
      return await opened.withProgress(() => plan(runHostOf(opened.scanner), opened.scope, choices));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      dialogue.show([error.message, error.hint ?? []].flat().map(printable));
      return undefined;
    }
  });
}

function comparisonsIn({ items, refusals }: Plan): Comparison[] {
  return [...new Set([...items, ...refusals].flatMap(({ comparisons = [] }) => comparisons))];
}

function refusalLines(trial: Plan | undefined): string[] {
  return trial?.refusals.map(({ path, reason }) => printable(`${path}: ${reason}`)) ?? [];
}

function twinLine({ intendedPath, difference }: Comparison): string {
  return printable(`${intendedPath}: ${difference ? describeDifference(difference) : 'it differs'}`);
}
