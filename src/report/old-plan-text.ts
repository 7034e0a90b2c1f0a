import { printable } from '../paths/printable.ts';
import { type Item, type Outcome, totalRisks } from '../remediate/plan.ts';
import { parkSteps } from '../remediate/purge.ts';
import type { Run } from '../remediate/store/runs.ts';
import type { Step, StepOf } from '../remediate/step.ts';
import type { UndoPlan } from '../remediate/undo.ts';
import { displayed } from '../remediate/run-host.ts';
import { childOf, type Place } from '../paths/drive-map.ts';
import { counted, formatBytes, formatTable } from './format.ts';
import { describeRisks } from './repository-text.ts';
import type { Style } from './terminal.ts';

/** A step's verb and object, going forward and going back. A step with nothing to take back has only the first. */
type Wording = [forward: string[], back?: string[]];

const WORDINGS: { [Type in Step['type']]: (step: StepOf<Type>, slotPath: (slot: string) => string) => Wording } = {
  lock: ({ entry }) => [
    ['lock', displayed(entry.adminDir)],
    ['unlock', displayed(entry.adminDir)],
  ],
  unlock: ({ entry }) => [
    ['unlock', displayed(entry.adminDir)],
    ['lock', displayed(entry.adminDir)],
  ],
  pin: () => [
    ['pin', 'its commits and staged files, so that git gc keeps them'],
    ['unpin', 'its commits and staged files'],
  ],
  repin: () => [['pin', 'again, in case of late commits']],
  park: ({ entry }) => [
    ['deregister', `${displayed(entry.adminDir)}, and no other entry`],
    ['register', displayed(entry.adminDir)],
  ],
  quarantine: ({ path, slot }, slotPath) => [
    ['quarantine', `${displayed(path)} → ${slotPath(slot)}`],
    ['restore', `${slotPath(slot)} → ${displayed(path)}`],
  ],
  'stow-gitfile': ({ route }) => [
    ['set aside', route.join('\\')],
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

function wordingOf(step: Step, runFolder: Place): Wording {
  const word = WORDINGS[step.type] as (step: Step, slotPath: (slot: string) => string) => Wording;
  return word(step, (slot) => childOf(runFolder, slot).path);
}

function block(heading: string, details: string[], rows: string[][], style: Style): string[] {
  const lines = [...details, ...formatTable(rows)].map((line) => `  ${printable(line)}`);
  return [style.bold(printable(heading)), ...lines, ''];
}

export function describeSize({ files, bytes }: Pick<Item, 'files' | 'bytes'>): string {
  return `${counted(files, 'file')}, ${formatBytes(bytes)}`;
}

export function undoLines({ items }: UndoPlan, style: Style): string[] {
  return items.flatMap(({ part, item }) => {
    const rows = item.steps
      .toReversed()
      .map((step) => wordingOf(step, part.folder)[1])
      .filter((row) => row !== undefined);
    const details =
      part.journal.state === 'complete' ? [] : ['The run was interrupted, so steps that it never took are skipped.'];
    return block(
      `${item.path}  (run ${part.journal.runId})`,
      details,
      rows.map((row, index) => [`${index + 1}.`, ...row]),
      style,
    );
  });
}

export function purgeLines(runs: readonly Run[], style: Style): string[] {
  return runs.flatMap(({ parts }) =>
    parts.flatMap((part) => {
      const { items } = part.journal;
      const work = describeRisks(totalRisks(items.map(({ risks }) => risks)));
      const rows = [
        ...items.map((item) => ['delete', `what was quarantined from ${item.path} (${describeSize(item)})`]),
        ...parkSteps(part).map(({ entry: { adminDir } }) => [
          'drop',
          `the pins and the parked entry of ${displayed(adminDir)}`,
        ]),
      ];
      return block(part.folder.path, [`This cannot be undone${work ? `, and it destroys ${work}` : ''}.`], rows, style);
    }),
  );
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
