import { letterOf, normalizeOnDrive, segmentsOf, type WindowsPath } from './windows-path.ts';

/** `D:\x`, `D:/x`, `/d/x`, `/mnt/d/x` and `/cygdrive/d/x`. */
export type Spelling = 'backslash' | 'slash' | 'msys' | 'wsl' | 'cygwin';

export interface SpelledPath {
  path: WindowsPath;
  spelling: Spelling;
}

// One pattern, since a hook pays for compiling each.
const DRIVE_PREFIX = /^(?:(?:\/\/[?.]\/|\\\\[?.]\\)?([a-z]):|(\/mnt|\/cygdrive|)\/([a-z]))(?=[/\\]|$)/i;

const POSIX_SPELLINGS: Record<string, Spelling> = { '': 'msys', '/mnt': 'wsl', '/cygdrive': 'cygwin' };

/** Reads any spelling of a path on a drive. Relative, UNC and other POSIX paths give undefined. */
export function readDrivePath(text: string): SpelledPath | undefined {
  const [prefix, windowsLetter, mount, posixLetter = ''] = DRIVE_PREFIX.exec(text) ?? [];
  if (!prefix) return undefined;
  const rest = text.slice(prefix.length);
  const posix = mount === undefined ? undefined : POSIX_SPELLINGS[mount.toLowerCase()];
  const spelling = posix ?? (rest.startsWith('\\') ? 'backslash' : 'slash');
  return { path: normalizeOnDrive(windowsLetter ?? posixLetter, rest), spelling };
}

const POSIX_PREFIXES = { msys: '', wsl: '/mnt', cygwin: '/cygdrive' } as const;

export function spell(path: WindowsPath, spelling: Spelling): string {
  if (spelling === 'backslash') return path;
  if (spelling === 'slash') return path.replaceAll('\\', '/');
  return [POSIX_PREFIXES[spelling], letterOf(path).toLowerCase(), ...segmentsOf(path)].join('/');
}
