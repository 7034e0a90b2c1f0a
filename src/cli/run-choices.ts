// From the choices that clean, rescue or triage gathered to one run.
import type { Comparison, Outcome, Plan, PlannedItem, Refusal } from '../remediate/plan.ts';
import { type Choice, plan } from '../remediate/planning/plan-choices.ts';
import { twinDiff } from '../remediate/planning/twins.ts';
import type { RunHost } from '../remediate/run-host.ts';
import { totalSize } from '../remediate/store/runs.ts';
import { formatBytes } from '../report/format.ts';
import { onlyCopyFields } from '../report/only-copies-text.ts';
import { planLines, planQuestion, resultLines } from '../report/plan-text.ts';
import { commandLine } from '../report/suggest.ts';
import { colouredDiff } from '../report/twin-text.ts';
import { keptWorktreeLines } from '../report/worktrees-report.ts';
import type { Context } from './command.ts';
import { type ChangeOptions, planAndApply } from './plan-and-apply.ts';
import { scopeArguments } from './scope.ts';

type Options = ChangeOptions & {
  verbose?: boolean | undefined;
  diff?: boolean | undefined;
  olderThan?: string | undefined;
};

/** Prints the plan and, with `apply`, asks and carries it out. Resolves to the exit code. */
export function runChoices(choices: readonly Choice[], options: Options, context: Context): Promise<number> {
  return planAndApply(options, context, changeFor(choices, options, context));
}

export function changeFor(
  choices: readonly Choice[],
  options: Options,
  context: Context,
): Parameters<typeof planAndApply>[2] {
  const view = { style: context.terminal.style, verbose: options.verbose ?? false };
  const ages = choices.flatMap((choice) => ('olderThanMs' in choice ? (choice.olderThanMs ?? []) : []));
  return {
    nothingToDo: nothingToDo(choices),
    cutOffMs: ages.length > 0 ? Date.now() - Math.min(...ages) : undefined,
    anywhere: choices.some(needsNoDrive),
    async propose(host, { scope }) {
      const planned = await plan(host, scope, choices);
      const diffs = options.diff ? await addDiffs(host, planned) : [];
      const where = { ...view, now: Date.now(), scopeArguments: scopeArguments(scope), olderThan: options.olderThan };
      return {
        plan: { ...planned, refusals: planned.refusals.map(refusalJson) },
        question: planQuestion(planned),
        planned: planned.items.map(itemJson),
        lines: [
          ...diffs.flatMap((diff) => [...colouredDiff(diff, view.style), '']),
          ...planLines(planned, view),
          ...(planned.worktrees ? keptWorktreeLines(planned.worktrees, where) : []),
        ],
        resultLines({ runId, outcomes }) {
          const command = (verb: string): string | null | undefined =>
            runId && commandLine(verb, runId, ...scopeArguments({ project: scope.project }), '--apply');
          const done = new Set(outcomes.flatMap(({ path, outcome }) => (outcome === 'done' ? path : [])));
          const { bytes } = totalSize(planned.items.filter(({ path }) => done.has(path)));
          const [undo, purge] = [command('undo'), bytes > 0 && command('purge')];
          return [
            ...resultLines(planned, outcomes, view),
            ...(undo ? [`Nothing was deleted. To take it back: ${undo}`] : []),
            ...(purge ? [`To free its ${formatBytes(bytes)}: ${purge}`] : []),
          ];
        },
      };
    },
  };
}

/** Worktrees and projects are on every OS, so only a bare clean or a path with a drive letter needs drives. */
function needsNoDrive({ action, paths }: Choice): boolean {
  return action === 'clean-worktree' || action === 'clean-merged' || paths.some((path) => !/^[a-z]:/i.test(path));
}

function nothingToDo(choices: readonly Choice[]): string {
  if (choices.every(({ action }) => action === 'rescue')) return 'Nothing to rescue.';
  if (choices.some(({ action }) => action === 'clean-merged')) return 'No worktree is removable.';
  return choices.some((choice) => 'olderThanMs' in choice && choice.olderThanMs !== undefined)
    ? 'Nothing is that old.'
    : 'No litter to clean.';
}

function itemJson({ path, onlyCopies, comparisons, notes, steps }: PlannedItem): {
  path: string;
  [field: string]: unknown;
} {
  return {
    path,
    ...(onlyCopies && onlyCopyFields(onlyCopies)),
    comparisons,
    notes: notes.length > 0 ? notes : undefined,
    steps,
  };
}

function refusalJson({
  path,
  outcome,
  reason,
  onlyCopies,
  comparisons,
}: Refusal): Outcome & Pick<Refusal, 'comparisons'> {
  return { path, outcome, reason, ...(onlyCopies && onlyCopyFields(onlyCopies)), comparisons };
}

/** Puts each twin's diff on its comparison, for the JSON, and returns them all. */
async function addDiffs(host: RunHost, { items, refusals }: Plan): Promise<string[][]> {
  const twins = new Set<Comparison>([...items, ...refusals].flatMap(({ comparisons = [] }) => comparisons));
  const diffs = [...twins]
    .filter(({ difference }) => difference && !difference.lineEndingsOnly)
    .map(async (twin) => {
      twin.diff = await twinDiff(host, twin);
      return twin.diff;
    });
  return Promise.all(diffs);
}
