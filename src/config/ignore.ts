// The one answer to "does the user want this path left alone?", for the scan, the clean-up and the guard.
import { isAbsolute, resolve } from 'node:path';
import { type Drive, isOnDrive, toHostPath, toWindowsPath } from '../paths/drive-map.ts';
import { readDrivePath } from '../paths/spellings.ts';
import { matchesWildcard } from '../paths/wildcard.ts';
import { DRIVE_LETTERS, letterOf, onDrive, segmentsOf, type WindowsPath } from '../paths/windows-path.ts';
import type { Config } from './vocabulary.ts';

export interface IgnorePolicy {
  /** Whether a Windows path or a host path is, or lies below, an ignored one. It touches no drive. */
  covers: (path: string) => boolean;
}

export interface IgnoreSettings {
  config: Config;
  env: NodeJS.ProcessEnv;
  /** Without them, only Windows paths are recognised. */
  mounted?: readonly (Drive & { aliasOf?: string })[];
}

export function isAbsoluteEntry(text: string): boolean {
  return text.startsWith('/') || readDrivePath(text) !== undefined;
}

/** An entry as reports spell paths: on a drive if it names one, and else as a host path. */
export function pathOfEntry(drives: readonly Drive[], text: string): string {
  return (isAbsolute(text) && toWindowsPath(drives, text)) || readDrivePath(text)?.path || resolve(text);
}

export function ignorePolicy({ config, env, mounted = [] }: IgnoreSettings): IgnorePolicy {
  function spellingsOf(path: WindowsPath): string[] {
    const scannedLetter = mounted.find(({ letter }) => letter === letterOf(path))?.aliasOf ?? letterOf(path);
    const scanned = onDrive(scannedLetter, ...segmentsOf(path));
    return [path, scanned, toHostPath(mounted, scanned) ?? scanned];
  }

  const configured = config.ignore.flatMap((text) => {
    const path = pathOfEntry(mounted, text);
    return isOnDrive({ path }) ? spellingsOf(path) : [path];
  });
  const keepsTmp = /(^|[\s,])tmp($|[\s,])/i.test(env.DRIVE_ROOT_LITTER_IGNORE_SINKS ?? '');
  const sinks = keepsTmp ? DRIVE_LETTERS.flatMap((letter) => spellingsOf(onDrive(letter, 'tmp'))) : [];
  const patterns = [...new Set([...configured, ...sinks])].map(namesOf);

  return {
    covers(path) {
      if (patterns.length === 0) return false;
      const names = namesOf(path);
      return patterns.some(
        (pattern) =>
          pattern.length <= names.length && pattern.every((name, depth) => matchesWildcard(name, names[depth] ?? '')),
      );
    },
  };
}

/** A host path on Linux starts with an empty name, so it is never taken for a Windows one. */
export function namesOf(path: string): string[] {
  return path
    .toLowerCase()
    .replace(/[/\\]$/, '')
    .split(/[/\\]/);
}
