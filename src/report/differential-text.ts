import { andMore, counted } from '../collections/wording.ts';
import { type Cell, isAnswer, isGained, isLost, type Tally, tally } from '../trace/diff/tally.ts';
import { printable } from '../paths/printable.ts';

const COLUMNS: [keyof Tally, string][] = [
  ['cells', 'cells'],
  ['baseRefuses', 'base refuses'],
  ['branchRefuses', 'branch refuses'],
  ['lost', 'lost'],
  ['gained', 'gained'],
];
const MOST_LISTED = 40;
const LONGEST_COMMAND = 160;

/** Markdown, to be pasted into a pull request. */
export function describeDifferential(cells: readonly Cell[]): string[] {
  const unanswered = cells.filter((cell) => !isLost(cell) && !(isAnswer(cell.base) && isAnswer(cell.branch)));
  return [
    ...formatTallies(cells),
    ...listCells('Lost', cells.filter(isLost)),
    ...listCells('Gained', cells.filter(isGained)),
    ...listCells('Crashed or timed out', unanswered),
  ];
}

function formatTallies(cells: readonly Cell[]): string[] {
  const rowOf = (label: string, counts: Tally): string[] => [label, ...COLUMNS.map(([key]) => String(counts[key]))];
  const groups = [...new Set(cells.map(({ group }) => group))];
  const header = ['', ...COLUMNS.map(([, title]) => title)];
  const rows = groups.map((name) => rowOf(name, tally(cells.filter(({ group }) => group === name))));
  if (groups.length > 1) rows.push(rowOf('total', tally(cells)));

  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width, column) => (column === 0 ? '' : ':').padStart(width, '-'));
  const align = (text: string, column: number): string =>
    text[column === 0 ? 'padEnd' : 'padStart'](widths[column] ?? 0);
  return [header, rule, ...rows].map((row) => `| ${row.map(align).join(' | ')} |`);
}

/** Indented, so that Markdown shows each command as it is. */
function listCells(heading: string, cells: readonly Cell[]): string[] {
  if (cells.length === 0) return [];
  const lines = cells.slice(0, MOST_LISTED).map(({ place, group, base, branch, text }) => {
    const shown = JSON.stringify(text.slice(0, LONGEST_COMMAND)) + (text.length > LONGEST_COMMAND ? '…' : '');
    return printable(`    ${place}  ${group}  ${base} -> ${branch}  ${shown}`);
  });
  if (cells.length > MOST_LISTED) lines.push(`    ${andMore(cells.length - MOST_LISTED)}`);
  return ['', `${heading}: ${counted(cells.length, 'cell')}`, '', ...lines];
}
