// How the files of a rescue compare with what is at their intended paths.
import type { Commit, Comparison, Difference, Warning } from '../remediate/plan.ts';
import { formatDuration } from './format.ts';
import type { Style } from './terminal.ts';

/** `the litter's is newer by 50 days` */
export function describeDifference({ lineEndingsOnly, newerByMs, oldCommit }: Difference): string {
  if (lineEndingsOnly) return 'only the line endings differ';
  const side = newerByMs > 0 ? 'newer' : 'older';
  const age = newerByMs === 0 ? 'is just as old' : `is ${side} by ${formatDuration(Math.abs(newerByMs))}`;
  return `the litter's ${age}${oldCommit ? `, and equals the file in ${describeCommit(oldCommit)}` : ''}`;
}

export function describeWarning(warning: Warning): string {
  return warning.type === 'configuration'
    ? `${warning.intendedPath} would come alive as configuration (${warning.role})`
    : `${warning.intendedPath} was deleted on purpose, in ${describeCommit(warning.commit)}`;
}

function describeCommit({ id, subject, committedAt }: Commit): string {
  return `commit ${id.slice(0, 7)} "${subject}" of ${committedAt.slice(0, 10)}`;
}

export function comparisonRow({ status, intendedPath, difference, settled }: Comparison): string[] {
  const outcome = { litter: "; the litter's takes its place", intended: '; the intended file stays', none: '' };
  const how = difference ? `: ${describeDifference(difference)}${outcome[settled ?? 'none']}` : '';
  return [status, `at ${intendedPath}${how}`];
}

export function colouredDiff(lines: readonly string[], style: Style): string[] {
  const colours: Partial<Record<string, Style>> = { '+': style.green, '-': style.red, '@': style.cyan };
  return lines.map((line, index) => (index < 2 ? style.bold : colours[line.charAt(0)])?.(line) ?? line);
}
