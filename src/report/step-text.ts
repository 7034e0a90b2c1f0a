// How the steps of a plan, and what became of them, are worded.
import { counted } from '../collections/wording.ts';
import { type Place, pathBelow } from '../paths/drive-map.ts';
import { printable } from '../paths/printable.ts';
import type { Outcome } from '../remediate/plan.ts';
import { displayed } from '../remediate/run-host.ts';
import type { Step, StepOf } from '../remediate/step.ts';
import type { OnlyCopies } from '../scan/second-copies/prove.ts';
import { type RiskCounts, withoutLooseFiles } from '../worktree/risks.ts';
import { MOST_LINES } from './abridge.ts';
import { formatTable } from './format.ts';
import { blockLines, grouped, isLong, type PlanView, ROOM } from './plan-groups.ts';
import type { Style } from './terminal.ts';

/** A step's verb and object, going forward and going back. A step with nothing to take back has only the first. */
type Wording = [forward: string[], back?: string[]];

type SlotPath = (step: StepOf<'quarantine'>) => string;

const SAVE: Wording = [
  ['save', 'its commits and staged files, so that git gc cannot take them'],
  ['release', 'its commits and staged files'],
];
const SAVE_AGAIN: Wording = [['save', 'them again, in case of late commits']];

const WORDINGS: { [Type in Step['type']]: (step: StepOf<Type>, slotPath: SlotPath) => Wording } = {
  lock: ({ entry }) => [
    ['lock', displayed(entry.adminDir)],
    ['unlock', displayed(entry.adminDir)],
  ],
  unlock: ({ entry }) => [
    ['unlock', displayed(entry.adminDir)],
    ['lock', displayed(entry.adminDir)],
  ],
  pack: () => SAVE,
  repack: () => SAVE_AGAIN,
  pin: () => SAVE,
  repin: () => SAVE_AGAIN,
  'delete-branch': ({ branch }) => [
    ['delete', `the branch ${branch}`],
    ['create', `the branch ${branch}`],
  ],
  park: ({ entry }) => [
    ['deregister', `${displayed(entry.adminDir)}, and no other entry`],
    ['register', displayed(entry.adminDir)],
  ],
  quarantine: (step, slotPath) => [
    ['quarantine', `${displayed(step.path)} → ${slotPath(step)}`],
    ['restore', `${slotPath(step)} → ${displayed(step.path)}`],
  ],
  'stow-gitfile': ({ route }) => [
    ['take out', `${route.join('\\')}, so that git cannot act on the quarantined files`],
    ['put back', route.join('\\')],
  ],
  move: ({ from, to }) => [
    ['move', `${displayed(from)} → ${displayed(to)}`],
    ['move', `${displayed(to)} → ${displayed(from)}`],
  ],
  copy: ({ from, to }) => [
    ['copy', `${displayed(from)} → ${displayed(to)}, and verify it`],
    ['withdraw', `the unchanged copy at ${displayed(to)}`],
  ],
  relink: ({ file }) => [
    ['relink', displayed(file)],
    ['relink', displayed(file)],
  ],
  'make-folder': ({ path }) => [
    ['create', displayed(path)],
    ['remove', `${displayed(path)}, if it is empty`],
  ],
  'remove-folder': ({ path }) => [
    ['remove', `${displayed(path)}, if it is empty`],
    ['create', displayed(path)],
  ],
};

function wordingOf(step: Step, ownStore: Pick<Place, 'path'>, runId: string): Wording {
  const word = WORDINGS[step.type] as (step: Step, slotPath: SlotPath) => Wording;
  return word(step, ({ store, slot, within = [] }) =>
    pathBelow(store ? displayed(store) : ownStore.path, runId, slot, ...within),
  );
}

function numbered(rows: string[][]): string[][] {
  return rows.map((row, index) => [`${index + 1}.`, ...row]);
}

/** The numbered rows of a run that has no id yet. */
export function forwardRows(steps: readonly Step[], store: Place): string[][] {
  return numbered(steps.map((step) => wordingOf(step, store, '<run>')[0]));
}

export function backwardRows(steps: readonly Step[], { path }: Place, runId: string): string[][] {
  const store = { path: path.slice(0, -runId.length - 1) };
  const rows = steps.toReversed().map((step) => wordingOf(step, store, runId)[1]);
  return numbered(rows.filter((row) => row !== undefined));
}

/** One line for an item, and below it any remarks and steps. */
export function itemLines(line: string, details: string[], rows: string[][], style: Style): string[] {
  const below = [...details, ...formatTable(rows)].map((each) => `  ${printable(each)}`);
  return [style.bold(printable(line)), ...below];
}

export function worktreesIn(steps: readonly Step[]): number {
  return steps.filter(({ type }) => type === 'park').length;
}

/** `the branch a` or `3 branches`. Empty if the steps delete none. */
export function branchesIn(steps: readonly Step[]): string {
  const names = steps.flatMap((step) => (step.type === 'delete-branch' ? step.branch : []));
  return names.length > 1 ? `${names.length} branches` : names.map((name) => `the branch ${name}`).join('');
}

/** A file that git does not track is no work once it has a second copy. */
export function workOf({ risks, onlyCopies }: { risks: RiskCounts; onlyCopies?: OnlyCopies }): RiskCounts {
  return onlyCopies?.files === 0 ? withoutLooseFiles(risks) : risks;
}

export function firstAndCount([first = '', ...others]: readonly string[]): string {
  return others.length > 0 ? `${first} and ${counted(others.length, 'more path')}` : first;
}

export function outcomeLines(outcomes: readonly Outcome[], doneWord: string, style: Style): string[] {
  const words = {
    planned: 'Planned',
    done: style.green(doneWord),
    refused: style.yellow('Left'),
    failed: style.red('Failed'),
  };
  return outcomes.map(
    ({ path, outcome, reason }) => `${words[outcome]} ${printable(reason ? `${path}: ${reason}.` : path)}`,
  );
}

/** Outcomes that are alike come as one once there are many, and failures come first. */
export function outcomeSummary(outcomes: readonly Outcome[], doneWord: string, view: PlanView): string[] {
  const verbose = view.verbose || outcomes.length <= MOST_LINES;
  const groups = grouped(outcomes, { verbose }, ({ outcome, reason }) => JSON.stringify([outcome, reason]));
  const blocks = groups.map((group) => ({
    lines: outcomeLines([{ ...group[0], path: firstAndCount(group.map(({ path }) => path)) }], doneWord, view.style),
    members: group.length,
    ...(group[0].outcome === 'done' && { isPlain: true }),
  }));
  return blockLines(blocks, isLong(outcomes.length, view) ? ROOM.done : Infinity);
}
