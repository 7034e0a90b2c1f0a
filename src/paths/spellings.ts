import { letterOf, normalizeOnDrive, segmentsOf, type WindowsPath } from './windows-path.ts';

/** `D:\x`, `D:/x`, `/d/x`, `/mnt/d/x` and `/cygdrive/d/x`. */
export type Spelling = 'backslash' | 'slash' | 'msys' | 'wsl' | 'cygwin';

export interface SpelledPath {
  path: WindowsPath;
  spelling: Spelling;
}

const PATTERNS: readonly (readonly [Spelling, RegExp])[] = [
  ['slash', /^(?:\/\/[?.]\/)?([a-z]):(\/.*|)$/is],
  ['backslash', /^(?:\\\\[?.]\\)?([a-z]):(\\.*)$/is],
  ['wsl', /^\/mnt\/([a-z])([/\\].*|)$/is],
  ['cygwin', /^\/cygdrive\/([a-z])([/\\].*|)$/is],
  ['msys', /^\/([a-z])([/\\].*|)$/is],
];

/** Reads any spelling of a path on a drive. Relative, UNC and other POSIX paths give undefined. */
export function readDrivePath(text: string): SpelledPath | undefined {
  for (const [spelling, pattern] of PATTERNS) {
    const [, letter, rest = ''] = pattern.exec(text) ?? [];
    if (letter) return { path: normalizeOnDrive(letter, rest), spelling };
  }
  return undefined;
}

const POSIX_PREFIXES = { msys: '', wsl: '/mnt', cygwin: '/cygdrive' } as const;

export function spell(path: WindowsPath, spelling: Spelling): string {
  if (spelling === 'backslash') return path;
  if (spelling === 'slash') return path.replaceAll('\\', '/');
  return [POSIX_PREFIXES[spelling], letterOf(path).toLowerCase(), ...segmentsOf(path)].join('/');
}
