// The one way to a plan that moves litter. The commands only gather choices for it.
import { listVolumes, type Volume } from '../../host/drive-details.ts';
import type { Scope } from '../../scan/scan.ts';
import { Selection } from '../../selection/selection.ts';
import type { Plan } from '../plan.ts';
import type { RunHost } from '../run-host.ts';
import { type CleanChoice, planClean } from './clean.ts';
import { Planner } from './planner.ts';
import { planRescue, type RescueChoice } from './rescue.ts';

export type { CleanChoice, RescueChoice };
export type Choice = CleanChoice | RescueChoice;

/** Choices count in their order, as the same commands would: a later one gets what the earlier ones leave. */
export async function plan(
  host: RunHost,
  scope: Scope,
  choices: readonly Choice[],
  volumes: () => Promise<Volume[]> = listVolumes,
): Promise<Plan> {
  const planner = new Planner(host, scope.project);
  const selection = new Selection(host, scope);
  for (const choice of choices) {
    if (choice.action === 'rescue') await planRescue(planner, selection, choice, volumes);
    else await planClean(planner, selection, choice, volumes);
  }
  const rescues = choices.filter(({ action }) => action === 'rescue').length;
  return {
    command: rescues === 0 ? 'clean' : rescues === choices.length ? 'rescue' : 'triage',
    project: scope.project,
    items: planner.items,
    notes: planner.notes,
    worktrees: planner.worktrees,
    refusals: [...planner.refusals].flatMap(([hostPath, left]) => (planner.leaving.hasAtOrAbove(hostPath) ? [] : left)),
  };
}
