import { counted } from '../collections/wording.ts';
import { printable } from '../paths/printable.ts';
import type { Unreadable } from '../scan/finding.ts';

import stringWidth from 'string-width';

const BYTE_UNITS = ['KB', 'MB', 'GB', 'TB', 'PB'];

/** In powers of 1024, as Explorer shows sizes. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), BYTE_UNITS.length);
  return power < 1 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${BYTE_UNITS[power - 1]}`;
}

/** Of all of them together. */
export function formatTotalBytes(items: readonly { bytes: number }[]): string {
  return formatBytes(items.reduce((sum, { bytes }) => sum + bytes, 0));
}

/** `3 files, 1.2 KB`. */
export function describeSize({ files, bytes }: { files: number; bytes: number }): string {
  return `${counted(files, 'file')}, ${formatBytes(bytes)}`;
}

export function describeUnreadable({ path, reason }: Unreadable): string {
  return printable(`Could not read ${path}: ${reason}.`);
}

const AGE_UNITS = [
  ['year', 365 * 86_400_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function formatDuration(milliseconds: number): string {
  const [unit, length] = AGE_UNITS.find(([, least]) => milliseconds >= least) ?? [];
  return unit && length ? counted(Math.floor(milliseconds / length), unit) : 'less than a minute';
}

export function formatAge(time: string, now: number): string {
  const age = now - Date.parse(time);
  return age >= 60_000 ? `${formatDuration(age)} ago` : 'just now';
}

/** Left-aligned columns, two spaces apart. A CJK letter takes two cells of the terminal, and an accent none. */
export function formatTable(rows: readonly (readonly string[])[]): string[] {
  const cellWidths = rows.map((row) => row.map((cell) => stringWidth(cell)));
  const widthOf = (column: number): number => cellWidths.reduce((most, row) => Math.max(most, row[column] ?? 0), 0);
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  const gapAfter = (row: number, column: number): string =>
    ' '.repeat(Math.max((widths[column] ?? 0) - (cellWidths[row]?.[column] ?? 0), 0));
  return rows.map((cells, row) =>
    cells
      .map((cell, column) => cell + gapAfter(row, column))
      .join('  ')
      .trimEnd(),
  );
}

/** As much of a text's end as fits into a column, after `…` if that is not all of it. */
export function withoutStart(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  const letters = Array.from(text).slice(1 - width);
  while (stringWidth(letters.join('')) >= width) letters.shift();
  return `…${letters.join('')}`;
}

/** `2026-03-01 14:30`, in local time. */
export function formatTime(milliseconds: number): string {
  const local = new Date(milliseconds - new Date(milliseconds).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}
