/** An absolute path on a drive: upper-case letter, backslashes, and a trailing one only on a root (`D:\`, `D:\x`). */
export type WindowsPath = string;

export const DRIVE_LETTERS: readonly string[] = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'.split('');

export function isDriveLetter(name: string): boolean {
  return /^[a-zA-Z]$/.test(name);
}

export function onDrive(letter: string, ...segments: string[]): WindowsPath {
  return `${letter.toUpperCase()}:\\${segments.join('\\')}`;
}

/** Resolves `.`, `..` and repeated or forward slashes in what follows the drive letter. */
export function normalizeOnDrive(letter: string, rest: string): WindowsPath {
  const segments: string[] = [];
  for (const name of rest.split(/[/\\]/)) {
    if (name === '..') segments.pop();
    else if (name !== '' && name !== '.') segments.push(name);
  }
  return onDrive(letter, segments.join('\\'));
}

export function letterOf(path: WindowsPath): string {
  return path.charAt(0);
}

export function segmentsOf(path: WindowsPath): string[] {
  return path.slice(3).split('\\').filter(Boolean);
}

export function joinWindows(folder: WindowsPath, ...segments: string[]): WindowsPath {
  return onDrive(letterOf(folder), ...segmentsOf(folder), ...segments);
}

/** Compares as Windows does by default. Where two paths may be one file, compare identities instead. */
export function sameName(left: string, right: string): boolean {
  return left.toLowerCase() === right.toLowerCase();
}

/** The segments that lead from `folder` down to `path`: none if they are the same, undefined if it lies elsewhere. */
export function segmentsBelow(folder: WindowsPath, path: WindowsPath): string[] | undefined {
  const above = segmentsOf(folder);
  const segments = segmentsOf(path);
  const isBelow =
    letterOf(folder) === letterOf(path) && above.every((name, depth) => sameName(name, segments[depth] ?? ''));
  return isBelow ? segments.slice(above.length) : undefined;
}

export function isAtOrBelow(folder: WindowsPath, path: WindowsPath): boolean {
  return segmentsBelow(folder, path) !== undefined;
}
