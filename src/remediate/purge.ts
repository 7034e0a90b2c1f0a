import type { StepOf } from './step.ts';
import type { RunPart } from './store/runs.ts';

export function parkSteps({ journal }: RunPart): StepOf<'park'>[] {
  return journal.items.flatMap(({ steps }) => steps.filter((step) => step.type === 'park'));
}
