// What a file in this folder provides, for its row in the table in index.ts.
import type { Dirent } from 'node:fs';
import type { Place } from '../../paths/drive-map.ts';
import type { Machine } from '../machine.ts';

export interface KindDefinition {
  /** What reports call it. */
  label: string;
  /** Replaces the usual "LABEL for INTENDED" in reports. */
  describe?: (match: NameMatch) => string;
  atRoot?: RootRule[];
  /** Called once for each project. */
  inProject?: (machine: Machine, project: Place) => ProjectRule;
  /** How litter of this name comes about, which tells `blame` what to look for. */
  origin(name: string): Origin;
  /** The program that keeps a child of this name there on purpose. */
  ownerOf?: (name: string) => string | undefined;
  /** It is so often deliberate that only `watch --strict` fails on it. */
  strictOnly?: true;
}

/** What a rule makes of one entry. */
export interface NameMatch {
  confidence: 'high' | 'low';
  evidence: string[];
  /** Where it was meant to go, if that can be worked out. */
  intendedPath: string | null;
  /** Nobody meant to keep it: it was sent to a null device, or a program dropped it unasked. */
  isThrowaway?: boolean;
  /** The folder above exists only for it, as `C:\mnt` does, and goes along once it is empty. */
  ownsParent?: boolean;
}

export type Origin =
  | {
      by: 'path';
      /** What the command's text must hold, where the litter's own name is not in it. */
      typedAs?: RegExp;
      /** How many names lead from the command's folder to the litter, if more than one. */
      depth?: number;
    }
  /** Left by whatever ran in its folder at the time. */
  | { by: 'side-effect'; reason: string; program?: string }
  | { by: 'no-command'; reason: string };

/** One test for each name on the way from a drive's root to the litter. */
export type NameTests = ((name: string) => boolean)[];

export interface RootRule<Result = NameMatch> {
  route(machine: Machine): NameTests;
  /** Looks at what the route led to, which is not a link, and may be gone. */
  judge(place: Place, isFolder: boolean, machine: Machine): Result | undefined;
  /** The first name on the route is a sign of this litter even while it holds nothing. */
  isPrefixSuspect?: true;
}

export type ProjectEntry = Pick<Dirent, 'name' | 'isDirectory'>;

/** The folder is a function because few entries need it, and a project has very many. */
export type ProjectJudge<Result = NameMatch> = (entry: ProjectEntry, folder: () => Place) => Result | undefined;

export interface ProjectRule {
  /** The names that are worth judging. They are tested along with every other kind's, so use no flag but `i`. */
  names: RegExp;
  only?: 'files' | 'folders';
  judge: ProjectJudge;
}

export function named(...names: string[]): (name: string) => boolean {
  return (name) => names.includes(name.toLowerCase());
}

/** A match that was not meant for any other place. */
export function stray(confidence: NameMatch['confidence'], ...evidence: string[]): NameMatch {
  return { confidence, evidence, intendedPath: null };
}
