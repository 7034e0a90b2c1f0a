/** `1 file`, `1,290 files`. */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? singular : plural}`;
}

const BYTE_UNITS = ['KB', 'MB', 'GB', 'TB', 'PB'];

/** In powers of 1024, as Explorer shows sizes. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), BYTE_UNITS.length);
  return power < 1 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${BYTE_UNITS[power - 1]}`;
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

/** Left-aligned columns, two spaces apart. The cells must carry no colour. */
export function formatTable(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
