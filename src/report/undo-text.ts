// The plan of an undo.
import { counted } from '../collections/wording.ts';
import type { UndoItem, UndoPlan } from '../remediate/undo.ts';
import { describeSize } from './format.ts';
import { blockLines, isLong, type PlanView, ROOM } from './plan-groups.ts';
import { backwardRows, branchesIn, firstAndCount, itemLines, outcomeSummary, worktreesIn } from './step-text.ts';

export function undoLines({ run, items, refusals }: UndoPlan, view: PlanView): string[] {
  const runId = run?.runId ?? '';
  const blocks = items.flatMap((each) => {
    const { item, rest, part, isFinished } = each;
    const details = [
      ...(isFinished ? [] : ['The run was interrupted, so steps that it never took are skipped.']),
      ...(rest ? [`The rest of ${rest.path} stays as it is, and can be undone later.`] : []),
    ];
    const rows = view.verbose ? backwardRows(item.steps, part.folder, runId) : [];
    const [line, ...others] = each.deliveries?.map(({ path, to }) => `Bring ${path} back as ${to}`) ?? [
      describeUndo(each),
    ];
    return [
      ...others.map((other) => ({ lines: itemLines(other, [], [], view.style), members: 1 })),
      { lines: itemLines(line ?? '', details, each.deliveries ? [] : rows, view.style), members: 1 },
    ];
  });
  return [
    ...(items.length > 0 ? [`From run ${runId}:`] : []),
    ...blockLines(blocks, isLong(blocks.length, view) ? ROOM.done : Infinity),
    ...outcomeSummary(refusals, '', view),
  ];
}

function describeUndo({ item, paths }: UndoItem): string {
  const [subject, worktrees] = [firstAndCount(paths), worktreesIn(item.steps)];
  if (item.steps.some((step) => 'from' in step)) return `Take back the rescue of ${subject}`;
  const branches = branchesIn(item.steps) && `, with ${branchesIn(item.steps)}`;
  if (!item.steps.some(({ type }) => type === 'quarantine'))
    return worktrees > 0 ? `Register ${subject} again${branches}` : `Bring back ${subject}`;
  const registering = worktrees > 0 ? `, and register ${counted(worktrees, 'worktree')} again` : '';
  return `Bring back ${subject} (${describeSize(item)})${registering}${branches}`;
}
