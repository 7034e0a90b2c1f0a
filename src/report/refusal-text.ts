// What a clean or a rescue leaves where it is, and why.
import type { Some } from '../collections/maps.ts';
import { counted } from '../collections/wording.ts';
import { printable } from '../paths/printable.ts';
import type { Outcome, Refusal } from '../remediate/plan.ts';
import { describeOnlyCopies } from './only-copies-text.ts';
import { firstFew, onlyCopiesIn } from './plan-groups.ts';
import { outcomeLines } from './step-text.ts';
import type { Style } from './terminal.ts';
import { comparisonLines, warningLines } from './twin-text.ts';

/** Equal for refusals that one sentence can explain. */
export function refusalKey({
  group,
  reason,
  leftIn,
  wayForward,
  comparisons,
  onlyCopies,
}: Refusal): string | undefined {
  if (comparisons?.some(({ difference, warnings }) => difference ?? warnings))
    return JSON.stringify([leftIn, wayForward]);
  return group && JSON.stringify([group, onlyCopies?.files ? 'only copies' : reason]);
}

export function refusalLines(refusals: Some<Refusal>, style: Style, verbose: boolean): string[] {
  const comparisons = refusals.flatMap((refusal) => refusal.comparisons ?? []);
  const twins = comparisons.filter(({ difference }) => difference);
  const warnings = comparisons.flatMap((comparison) => comparison.warnings ?? []);
  const onlyCopies = describeOnlyCopies(onlyCopiesIn(refusals));
  const details = [
    ...comparisonLines(twins, verbose),
    ...warningLines(warnings, verbose),
    ...(onlyCopies && !isOnlyCopyItself(refusals) ? [`${onlyCopies}.`] : []),
  ];
  const lines = [...outcomeLines([asOne(refusals)], '', style), ...details.map((line) => `  ${printable(line)}`)];
  return verbose ? lines : lines.map(withShortPaths);
}

/** A runaway tree's deepest path would fill the screen. */
function withShortPaths(line: string): string {
  return line.replace(/\S{300,}/g, (path) => `${path.slice(0, 80)}…${path.slice(-40)}`);
}

function isOnlyCopyItself([{ path, onlyCopies }, second]: Some<Refusal>): boolean {
  return !second && onlyCopies?.paths[0] === path;
}

function asOne(refusals: Some<Refusal>): Outcome {
  const [first, second] = refusals;
  const { group, leftIn, wayForward, onlyCopies, comparisons } = first;
  if (leftIn && second) {
    const reason = comparisons?.[0]?.warnings
      ? `they are held back; ${wayForward}`
      : `each differs from the file at its intended path; ${wayForward}, and --diff shows the differences`;
    return { ...first, path: `${counted(refusals.length, 'file')} in ${leftIn}`, reason };
  }
  const lack = isOnlyCopyItself(refusals) ? 'no second copy of it was found' : 'not everything has a second copy';
  const each = onlyCopies?.files ? '' : ', each for the same reason';
  return {
    ...first,
    path: group && second ? `${firstFew(refusals, group.folder)} in ${group.folder}${each}` : first.path,
    reason: onlyCopies?.files ? `${lack}; ${wayForward}` : first.reason,
  };
}
