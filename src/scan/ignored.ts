import { isAbsolute, join, resolve } from 'node:path';
import { ignoredSinks } from '../host/environment.ts';
import { ancestry, toHostPath, toWindowsPath } from '../paths/drive-map.ts';
import { readDrivePath } from '../paths/spellings.ts';
import { letterOf, onDrive, segmentsOf } from '../paths/windows-path.ts';
import type { Machine } from './machine.ts';

/** The host paths that the user wants left alone, in lower case. Working this out touches no drive. */
export function ignoredPaths({ config, env, mounted }: Machine): Set<string> {
  const configured = config.ignore.flatMap((text) => {
    const path = (isAbsolute(text) && toWindowsPath(mounted, text)) || readDrivePath(text)?.path;
    if (!path) return [resolve(text)];
    const scannedLetter = mounted.find(({ letter }) => letter === letterOf(path))?.aliasOf ?? letterOf(path);
    return toHostPath(mounted, onDrive(scannedLetter, ...segmentsOf(path))) ?? [];
  });
  const sinks = ignoredSinks(env).has('tmp') ? mounted.map(({ hostRoot }) => join(hostRoot, 'tmp')) : [];
  return new Set([...configured, ...sinks].map((hostPath) => hostPath.toLowerCase()));
}

export function isIgnored(ignored: ReadonlySet<string>, hostPath: string): boolean {
  return ancestry(hostPath.toLowerCase()).some((folder) => ignored.has(folder));
}
