import type { WindowsPath } from '../../paths/windows-path.ts';
import type { Span } from '../../shell/model.ts';

/** How a call bears on a path, strongest first. */
export const EVIDENCE = [
  'unconverted', // the path reached its program in a form that leads there
  'named', // the call spelled out the litter's own path
  'possible', // it leads there only under a condition that the record cannot show
  'converted', // the same text, but it was converted
] as const;
export type Evidence = (typeof EVIDENCE)[number];

/** One place where a path in a call ends up, or might. */
export interface Landing {
  /** The word that holds the path. */
  span: Span;
  /** `understood` is the same text again, given to a program that needs no conversion. It cannot make litter. */
  evidence: Evidence | 'understood';
  reason: string;
  isWrite: boolean;
  /** Undefined when the call's folder was not recorded. */
  cwd: WindowsPath | undefined;
  /** Where it lands when it is run in `folder`. Each unknown piece is a `*`. */
  from(folder: WindowsPath): WindowsPath | undefined;
}
