import { printable } from '../paths/printable.ts';
import type { DriveRow } from '../scan/drive-list.ts';
import { formatBytes, formatTable } from './format.ts';

export function driveLines(drives: readonly DriveRow[]): string[] {
  const size = (bytes: number | null): string => (bytes === null ? '-' : formatBytes(bytes));
  const rows = drives.map(({ letter, label, kind, fileSystem, bytes, freeBytes, aliasOf, reason, state }) =>
    [
      `${letter}:`,
      label ?? '-',
      kind,
      fileSystem ?? '-',
      size(bytes),
      size(freeBytes),
      aliasOf ? `the same as ${aliasOf}:` : reason ? `not readable: ${reason}` : state === 'no-media' ? 'empty' : '',
    ].map(printable),
  );
  return formatTable([['Drive', 'Label', 'Kind', 'File system', 'Size', 'Free', ''], ...rows]);
}
