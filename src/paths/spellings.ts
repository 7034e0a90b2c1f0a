import { letterOf, normalizeOnDrive, segmentsOf, type WindowsPath } from './windows-path.ts';

/** `D:\x`, `D:/x`, `/d/x`, `/mnt/d/x` and `/cygdrive/d/x`. */
export type Spelling = 'backslash' | 'slash' | 'msys' | 'wsl' | 'cygwin';

export interface SpelledPath {
  path: WindowsPath;
  spelling: Spelling;
}

const POSIX_PREFIXES = { msys: '', wsl: '/mnt', cygwin: '/cygdrive' } as const;
const POSIX_SPELLINGS = Object.keys(POSIX_PREFIXES) as (keyof typeof POSIX_PREFIXES)[];

/** The folders in which WSL and Cygwin keep their drives. */
export const MOUNT_PREFIXES = [POSIX_PREFIXES.wsl, POSIX_PREFIXES.cygwin].map((prefix) => prefix.slice(1));

// One pattern and no `i` flag, since a hook pays for compiling each, and several times more with that flag.
const DRIVE_PREFIX = /^(?:(?:\/\/[?.]\/|\\\\[?.]\\)?([a-zA-Z]):|(|\/[a-zA-Z]{3,8})\/([a-zA-Z]))(?=[/\\]|$)/;

/** Reads any spelling of a path on a drive. Relative, UNC and other POSIX paths give undefined. */
export function readDrivePath(text: string): SpelledPath | undefined {
  const [prefix, windowsLetter, mount, posixLetter = ''] = DRIVE_PREFIX.exec(text) ?? [];
  const posix = POSIX_SPELLINGS.find((name) => POSIX_PREFIXES[name] === mount?.toLowerCase());
  if (!prefix || !(posix ?? windowsLetter)) return undefined;
  const rest = text.slice(prefix.length);
  const spelling = posix ?? (rest.startsWith('\\') ? 'backslash' : 'slash');
  return { path: normalizeOnDrive(windowsLetter ?? posixLetter, rest), spelling };
}

export function spell(path: WindowsPath, spelling: Spelling): string {
  if (spelling === 'backslash') return path;
  if (spelling === 'slash') return path.replaceAll('\\', '/');
  return [POSIX_PREFIXES[spelling], letterOf(path).toLowerCase(), ...segmentsOf(path)].join('/');
}
