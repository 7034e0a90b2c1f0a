// The one table of the kinds of litter. A new kind is a file in this folder and a row here.
import type { Place } from '../../paths/drive-map.ts';
import type { Machine } from '../machine.ts';
import type { KindDefinition, NameMatch, ProjectJudge, RootRule } from './detector.ts';
import { flattenedPath } from './flattened-path.ts';
import { invalidName } from './invalid-name.ts';
import { literalOption } from './literal-option.ts';
import { newRootFolder } from './new-root-folder.ts';
import { nullDevice } from './null-device.ts';
import { nullRedirect } from './null-redirect.ts';
import { pathList } from './path-list.ts';
import { driveLetter, mountPrefix } from './phantom.ts';
import { posixRoot } from './posix-root.ts';
import { reservedName } from './reserved-name.ts';
import { stackdump } from './stackdump.ts';
import { tempSink } from './temp-sink.ts';
import { unexpandedBraces } from './unexpanded-braces.ts';
import { unexpandedVariable } from './unexpanded-variable.ts';
import { versionRedirect } from './version-redirect.ts';
import { windowsPathName } from './windows-path-name.ts';
import { zoneIdentifier } from './zone-identifier.ts';

/** The keys are published as `kind`. Where two rows match one entry, the earlier wins. */
const TABLE = {
  'drive-letter': driveLetter,
  'mount-prefix': mountPrefix,
  'temp-sink': tempSink,
  'null-device': nullDevice,
  'posix-root': posixRoot,
  'new-root-folder': newRootFolder,
  'zone-identifier': zoneIdentifier,
  'reserved-name': reservedName,
  'null-redirect': nullRedirect,
  'version-redirect': versionRedirect,
  stackdump,
  'windows-path-name': windowsPathName,
  'flattened-path': flattenedPath,
  'path-list': pathList,
  'unexpanded-variable': unexpandedVariable,
  'unexpanded-braces': unexpandedBraces,
  'literal-option': literalOption,
  'invalid-name': invalidName,
  // No search finds one: it is named by `clean --worktree`, or listed by its repository.
  worktree: { label: 'linked worktree', origin: () => ({ by: 'path' }) } satisfies KindDefinition,
};

export type Kind = keyof typeof TABLE;

export const KINDS: Record<Kind, KindDefinition> = TABLE;

const KIND_NAMES = Object.keys(TABLE) as Kind[];

export interface KindMatch extends NameMatch {
  kind: Kind;
}

export interface RootDetector extends RootRule<KindMatch> {
  kind: Kind;
}

export function rootDetector(kind: Kind, rule: RootRule): RootDetector {
  return {
    ...rule,
    kind,
    judge(place, isFolder, machine) {
      const match = rule.judge(place, isFolder, machine);
      return match && { kind, ...match };
    },
  };
}

export const ROOT_DETECTORS: readonly RootDetector[] = KIND_NAMES.flatMap(
  (kind) => KINDS[kind].atRoot?.map((rule) => rootDetector(kind, rule)) ?? [],
);

/** Judges the entries of a project one at a time. It starts no process, and does not know what git tracks. */
export function projectJudge(machine: Machine, project: Place): ProjectJudge<KindMatch> {
  const rules = KIND_NAMES.flatMap((kind) => {
    const rule = KINDS[kind].inProject?.(machine, project);
    return rule ? { kind, ...rule } : [];
  });
  // One test rules out nearly every entry, so a new kind adds little to the time of a search.
  const anyName = new RegExp(rules.map(({ names }) => names.source).join('|'), 'i');
  return (entry, folder) => {
    if (!anyName.test(entry.name)) return undefined;
    const otherType = entry.isDirectory() ? 'files' : 'folders';
    for (const { kind, names, only, judge } of rules) {
      const match = only !== otherType && names.test(entry.name) && judge(entry, folder);
      if (match) return { kind, ...match };
    }
    return undefined;
  };
}
