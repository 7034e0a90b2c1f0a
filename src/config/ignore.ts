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

const policies = new WeakMap<IgnoreSettings, IgnorePolicy>();

/** It is made once for each machine, since some callers ask for it with every path. */
export function ignorePolicy(settings: IgnoreSettings): IgnorePolicy {
  const policy = policies.get(settings) ?? makePolicy(settings);
  policies.set(settings, policy);
  return policy;
}

function makePolicy({ config, env, mounted = [] }: IgnoreSettings): IgnorePolicy {
  function spellingsOf(path: WindowsPath): string[] {
    const scannedLetter = mounted.find(({ letter }) => letter === letterOf(path))?.aliasOf ?? letterOf(path);
    const scanned = onDrive(scannedLetter, ...segmentsOf(path));
    return [path, scanned, toHostPath(mounted, scanned) ?? scanned];
  }

  // Windows drops a final space, so a stray one must not leave the folder unprotected.
  const entries = new Set(config.ignore.flatMap((text) => [text, text.trimEnd()]));
  const configured = [...entries].flatMap((text) => {
    const path = pathOfEntry(mounted, text);
    return isOnDrive({ path }) ? spellingsOf(path) : [path];
  });
  const keepsTmp = /(^|[\s,])tmp($|[\s,])/i.test(env.DRIVE_ROOT_LITTER_IGNORE_SINKS ?? '');
  const sinks = keepsTmp ? DRIVE_LETTERS.flatMap((letter) => spellingsOf(onDrive(letter, 'tmp'))) : [];
  const root = new PatternTree();
  for (const pattern of new Set([...configured, ...sinks])) root.add(namesOf(pattern));
  return { covers: configured.length + sinks.length === 0 ? () => false : (path) => root.covers(namesOf(path), 0) };
}

/** The patterns name by name, so that a path is compared only with those that agree with it so far. */
class PatternTree {
  #isEnd = false;
  readonly #exact = new Map<string, PatternTree>();
  readonly #wild = new Map<string, PatternTree>();
  /** A walk asks about one folder's files in a row. */
  #last: { name: string; matches: PatternTree[] } | undefined;

  add([name, ...rest]: readonly string[]): void {
    if (name === undefined) return void (this.#isEnd = true);
    const children = name.includes('*') ? this.#wild : this.#exact;
    const child = children.get(name) ?? new PatternTree();
    children.set(name, child);
    child.add(rest);
  }

  covers(names: readonly string[], depth: number): boolean {
    const name = names[depth];
    if (this.#isEnd || name === undefined) return this.#isEnd;
    if (this.#exact.get(name)?.covers(names, depth + 1)) return true;
    if (this.#wild.size === 0) return false;
    if (this.#last?.name !== name) {
      this.#last = { name, matches: [] };
      for (const [pattern, child] of this.#wild) if (matchesWildcard(pattern, name)) this.#last.matches.push(child);
    }
    return this.#last.matches.some((child) => child.covers(names, depth + 1));
  }
}

/**
 * In one letter case and one Unicode form. A host path on Linux starts with an empty name, so it is never taken for a
 * Windows one.
 */
export function namesOf(path: string): string[] {
  return path
    .normalize()
    .toLowerCase()
    .replace(/[/\\]$/, '')
    .split(/[/\\]/);
}
