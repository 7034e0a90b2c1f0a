// Where the paths of a call lead as Windows resolves them, which is how litter gets to a drive's root.
import { win32 } from 'node:path';
import { actualPath, type PathUse, staysUnconverted, whyUnconverted } from '../../guard/paths/uses.ts';
import type { Analysis } from '../../guard/rule.ts';
import type { WindowsPath } from '../../paths/windows-path.ts';
import { deviceNamedBy } from '../../scan/kinds/reserved-name.ts';
import type { Span } from '../../shell/model.ts';
import type { Evidence } from './suspects.ts';
import type { StandingExports } from './standing-exports.ts';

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

const ROOTED = /^[/\\](?![/\\])/;
const SWITCH = /^\/[a-z]$/i;

export function pathLandings({ paths }: Analysis, exports: StandingExports): Landing[] {
  return paths.flatMap((use) => {
    const { path, word: span, access, cwd } = use;
    const isWrite = access === 'write';
    if ((SWITCH.test(path) && !isWrite) || isDevice(use)) return [];

    const common = { span, isWrite, cwd };
    const asTyped = (folder: string): string | undefined => actualPath({ ...use, handling: 'suppressed' }, folder);
    if (ROOTED.test(path) && staysUnconverted(use)) {
      return { ...common, evidence: 'unconverted', reason: whyUnconverted(use), from: asTyped };
    }
    const actual = actualPath(use);
    const named: Landing = { ...common, evidence: 'named', reason: whyNamed(use), from: () => actual };
    return ROOTED.test(path) ? [named, { ...common, ...hadItStayed(use, exports), from: asTyped }] : named;
  });
}

/** To Windows' own shells these names are devices, so writing to one makes no file. */
export function isDevice({ path, handling }: PathUse): boolean {
  return handling === 'windows-shell' && deviceNamedBy(win32.basename(path)) !== undefined;
}

function whyNamed({ handling, isRedirect }: PathUse): string {
  if (isRedirect) return 'the command itself sends its output to this path';
  return handling === 'file-tool'
    ? 'the file tool was given this path, which an agent may have resolved from a Git Bash one'
    : 'the command itself leads to this path';
}

function hadItStayed({ path, handling }: PathUse, exports: StandingExports): Pick<Landing, 'evidence' | 'reason'> {
  if (handling === 'understood') return { evidence: 'understood', reason: 'the program understands Git Bash paths' };
  const standing = exports.suppressing(path);
  return standing
    ? { evidence: 'possible', reason: standing }
    : { evidence: 'converted', reason: 'Git Bash converted it, unless its shell had inherited MSYS_NO_PATHCONV' };
}
