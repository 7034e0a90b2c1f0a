// The worktrees outside the litter. An ignored name that keeps many of them is asked about once.
import { groupBy } from '../../collections/maps.ts';
import { counted } from '../../collections/wording.ts';
import { PathSet } from '../../paths/path-set.ts';
import { printable } from '../../paths/printable.ts';
import { formatTotalBytes } from '../../report/format.ts';
import type { Coverage } from '../../scan/sweep/search.ts';
import { examineWorktreesIn } from '../../scan/worktrees.ts';
import type { Item, Proven } from '../../selection/item.ts';
import type { Selection } from '../../selection/selection.ts';
import { namesThatKeep, proveWorktrees, withHolders, withVerdict } from '../../selection/worktrees.ts';
import { review, type Triage } from './review.ts';

/** One in litter is asked about with that litter, and one that the config ignores is never asked about. */
export async function worktreesBeside(
  selection: Selection,
  litter: readonly Item[],
): Promise<Coverage & { worktrees: Proven[] }> {
  const { findings, ...coverage } = await examineWorktreesIn(selection.scanner, selection.scope, { all: true });
  const inLitter = new PathSet(litter.map(({ hostPath }) => hostPath));
  const wanted = findings.filter((each) => !inLitter.hasAtOrAbove(each.hostPath) && !each.ignored.includes(each.path));
  return { ...coverage, worktrees: await proveWorktrees(selection, await withHolders(selection.scanner, wanted)) };
}

export async function reviewWorktrees(triage: Triage, found: readonly Proven[]): Promise<void> {
  const { dialogue, decisions, selection, opened } = triage;
  const { machine } = opened.scanner;
  const asked = new Set<string>();
  let worktrees = found;
  for (;;) {
    const [name, held = []] = commonestName(worktrees, asked) ?? [];
    if (!name || held.length < 2) return review(triage, worktrees);
    dialogue.show([
      printable(
        `${counted(held.length, 'merged worktree')} (${formatTotalBytes(held)}) are kept by ${name}, which git ignores.`,
      ),
    ]);
    const answer = await dialogue.chooseOne(printable(`Can ${name} always be made again?`), [
      { value: 'no', label: 'No, decide on each worktree' },
      { value: 'yes', label: 'Yes, call it disposable', hint: 'everywhere; purge will not ask' },
    ]);
    asked.add(name);
    if (answer === 'no') continue;

    decisions.lists.disposable.push(name);
    // It counts at once, but is saved only with the plan.
    machine.config = { ...machine.config, disposable: [...machine.config.disposable, name] };
    const proven = await dialogue.work(() => opened.withProgress(() => proveWorktrees(selection, held)));
    const fresh = new Map(proven.map((each) => [each.hostPath, each]));
    worktrees = worktrees.map((each) => fresh.get(each.hostPath) ?? each);
  }
}

/** The name that keeps most of the worktrees which no name that was asked about still keeps. */
function commonestName(worktrees: readonly Proven[], asked: ReadonlySet<string>): [string, Proven[]] | undefined {
  const pairs = worktrees.flatMap((worktree) => {
    const names = namesThatKeep(withVerdict(worktree));
    return names.some((name) => asked.has(name)) ? [] : names.map((name) => ({ name, worktree }));
  });
  const [first] = [...groupBy(pairs, ({ name }) => name)].sort(([, left], [, right]) => right.length - left.length);
  return first && [first[0], first[1].map(({ worktree }) => worktree)];
}
