import { listVolumes } from '../../host/drive-details.ts';
import { execute } from '../../remediate/execute.ts';
import type { Journal } from '../../remediate/store/journal.ts';
import type { Plan } from '../../remediate/plan.ts';
import { planClean } from '../../remediate/planning/clean.ts';
import { planRescue } from '../../remediate/planning/rescue.ts';
import type { RunHost } from '../../remediate/run-host.ts';
import { plannedItemLines } from '../../report/plan-text.ts';
import { commandLine } from '../../report/suggest.ts';
import type { Scope } from '../../scan/scan.ts';
import type { Context } from '../command.ts';
import { scopeArguments } from '../scope.ts';
import { type ChangeOptions, type Proposal, planAndApply } from './apply.ts';

export function clean(paths: string[], options: ChangeOptions, context: Context): Promise<number> {
  return planAndApply(options, context, {
    done: 'Cleaned',
    nothingToDo: 'No litter to clean.',
    propose: async (host, { scanner, scope }) =>
      proposeRun('clean', await planClean(scanner, scope, paths, listVolumes), host, scope, context),
  });
}

export function rescue(paths: string[], options: ChangeOptions, context: Context): Promise<number> {
  return planAndApply(options, context, {
    done: 'Rescued',
    nothingToDo: 'Nothing to rescue.',
    propose: async (host, { scanner, scope }) =>
      proposeRun('rescue', await planRescue(host, scanner, scope, paths), host, scope, context),
  });
}

function proposeRun(
  command: Journal['command'],
  { items, refusals }: Plan,
  host: RunHost,
  { project }: Scope,
  { terminal }: Context,
): Proposal {
  const comparisonsOf = new Map(items.map(({ path, comparisons }) => [path, comparisons]));
  return {
    runId: null,
    planned: items.map(({ path, comparisons, steps }) => ({ path, comparisons, steps })),
    refusals,
    lines: items.flatMap((item) => plannedItemLines(item, terminal.style)),
    substance: items.map(({ steps, risks }) => [steps, risks]),
    async carryOut() {
      const { runId, outcomes } = await execute(host, command, items, project);
      const undo = runId && commandLine('undo', runId, ...scopeArguments({ project }), '--apply');
      return {
        runId,
        outcomes: outcomes.map((outcome) => ({ ...outcome, comparisons: comparisonsOf.get(outcome.path) })),
        closingLines: undo ? [`Nothing was deleted. To take it back: ${undo}`] : [],
      };
    },
  };
}
