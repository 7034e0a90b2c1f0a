// How the files of a rescue compare with what is at their intended paths.
import { counted } from '../collections/wording.ts';
import type { Commit, Comparison, Difference, Warning } from '../remediate/plan.ts';
import { formatDuration, formatTable } from './format.ts';
import type { Style } from './terminal.ts';

const MAX_ROWS = { missing: 10, identical: 5, different: 40 };
const MAX_WARNINGS = 20;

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

export function warningLines(warnings: readonly Warning[], verbose: boolean): string[] {
  const listed = verbose ? warnings : warnings.slice(0, MAX_WARNINGS);
  const rest = warnings.length - listed.length;
  return [
    ...listed.map((warning) => `Warning: ${describeWarning(warning)}.`),
    ...(rest > 0 ? [`--verbose lists ${counted(rest, 'more warning')}.`] : []),
  ];
}

export function comparisonLines(comparisons: readonly Comparison[], verbose: boolean): string[] {
  const rows = Object.entries(MAX_ROWS).flatMap(([wanted, most]) => {
    const matching = comparisons.filter(({ status }) => status === wanted);
    // What needs no thought comes last, and is the first to be cut.
    matching.sort((one, other) => Number(isTrivial(one)) - Number(isTrivial(other)));
    const listed = verbose ? matching : matching.slice(0, most);
    const rest = matching.length - listed.length;
    const others = [wanted, `at ${counted(rest, 'more path')}, which --verbose lists`];
    return [...listed.map(comparisonRow), ...(rest > 0 ? [others] : [])];
  });
  return formatTable(rows);
}

const FATES: Record<Comparison['status'], string> = {
  missing: 'What is missing is moved there.',
  identical: "Of two identical files, the litter's goes to the quarantine.",
  different: 'Of two files that differ, the other goes to the quarantine.',
};

/** What a rescue does about the comparisons that it acts on. */
export function fateLines(comparisons: readonly Comparison[]): string[] {
  const fates = Object.entries(FATES).filter(([wanted]) => comparisons.some(({ status }) => status === wanted));
  return fates.map(([, fate]) => fate);
}

function isTrivial({ difference }: Comparison): boolean {
  return difference?.lineEndingsOnly ?? false;
}

function comparisonRow({ status, intendedPath, difference, settled }: Comparison): string[] {
  const outcome = { litter: "; the litter's takes its place", intended: '; the intended file stays', none: '' };
  const how = difference ? `: ${describeDifference(difference)}${outcome[settled ?? 'none']}` : '';
  return [status, `at ${intendedPath}${how}`];
}

export function colouredDiff(lines: readonly string[], style: Style): string[] {
  const colours: Partial<Record<string, Style>> = { '+': style.green, '-': style.red, '@': style.cyan };
  return lines.map((line, index) => (index < 2 ? style.bold : colours[line.charAt(0)])?.(line) ?? line);
}
