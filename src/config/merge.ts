// How a second config file adds to the user's own.
import { dirname, resolve } from 'node:path';
import { driveSource } from '../host/drive-source.ts';
import type { Environment } from '../host/environment.ts';
import type { FileReader } from '../host/file-system.ts';
import { isAbsoluteEntry, namesOf, pathOfEntry } from './ignore.ts';
import type { LoadedConfig, RuleDefaults } from './load.ts';
import { type Config, RULE_LEVELS, type RuleLevel } from './vocabulary.ts';

/** Its lists are added, and its other settings win. */
export function withTrustedFile(base: LoadedConfig, added: Config, path: string): LoadedConfig {
  return {
    ...base,
    files: [...base.files, path],
    ignore: [...base.ignore, ...added.ignore.map((entry) => absoluteEntry(entry, path))],
    disposable: [...base.disposable, ...added.disposable],
    autoFix: added.autoFix ?? base.autoFix,
    rules: { ...base.rules, ...added.rules },
    allow: [...base.allow, ...added.allow],
    commitSubjectPattern: added.commitSubjectPattern ?? base.commitSubjectPattern,
  };
}

/** Anyone may have written a cloned repository's file, so it can tighten the rules and ignore only what lies inside it. */
export function withProjectFile(
  base: LoadedConfig,
  project: Config,
  path: string,
  { environment, files, rules }: { environment: Environment; files: FileReader; rules: RuleDefaults | undefined },
): LoadedConfig {
  const leftOut: string[] = [];
  function keeps(isSafe: boolean, attempt: string): boolean {
    if (!isSafe) leftOut.push(`${path} may not ${attempt}, so that was left out`);
    return isSafe;
  }

  const drives = project.ignore.length > 0 ? (driveSource(environment, files)?.candidates ?? []) : [];
  const root = namesOf(pathOfEntry(drives, dirname(path)));
  const ignore = project.ignore.flatMap((entry) => {
    const resolved = pathOfEntry(drives, absoluteEntry(entry, path));
    const names = namesOf(resolved);
    const isInside = names.length > root.length && root.every((name, depth) => name === names[depth]);
    return keeps(isInside, `ignore ${entry}, which is not inside the repository`) ? resolved : [];
  });

  const userLevels: Partial<Record<string, RuleLevel>> = base.rules;
  const raised = Object.entries(project.rules).filter(([rule, level]) => {
    const current = userLevels[rule] ?? rules?.[rule]?.level;
    if (!current || !level) return false;
    return keeps(
      RULE_LEVELS.indexOf(level) >= RULE_LEVELS.indexOf(current),
      `lower ${rule} from ${current} to ${level}`,
    );
  });
  const allow = project.allow.filter((token) => keeps(base.allow.includes(token), `allow ${token}`));
  keeps(project.disposable.length === 0, 'make names disposable');
  keeps(project.autoFix !== true || base.autoFix !== false, 'switch autoFix on');

  const safe = { ignore, allow, rules: Object.fromEntries(raised), disposable: [] };
  const autoFix = project.autoFix === false ? false : undefined;
  return withTrustedFile({ ...base, leftOut }, { ...project, ...safe, autoFix }, path);
}

function absoluteEntry(entry: string, file: string): string {
  return isAbsoluteEntry(entry) ? entry : resolve(dirname(file), entry.replaceAll('\\', '/'));
}
