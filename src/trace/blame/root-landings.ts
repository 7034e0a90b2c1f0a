// Where the paths of a call lead as Windows resolves them, which is how litter gets to a drive's root.
import { actualPath, type PathUse, staysUnconverted, whyUnconverted } from '../../guard/paths/uses.ts';
import type { Analysis } from '../../guard/rule.ts';
import type { Landing } from './landing.ts';
import type { StandingExports } from './standing-exports.ts';

const ROOTED = /^[/\\](?![/\\])/;
const SWITCH = /^\/[a-z]$/i;

export function rootLandings({ paths }: Analysis, exports: StandingExports): Landing[] {
  return paths.flatMap((use) => {
    const { path, word: span, access, cwd } = use;
    const isWrite = access === 'write';
    if (SWITCH.test(path) && !isWrite) return [];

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

function whyNamed({ handling }: PathUse): string {
  return handling === 'file-tool'
    ? 'the file tool was given this path, which an agent may have resolved from a Git Bash one'
    : 'the command itself leads to this path';
}

function hadItStayed({ path, handling }: PathUse, exports: StandingExports): Pick<Landing, 'evidence' | 'reason'> {
  if (handling === 'understood') return { evidence: 'understood', reason: 'the program understands Git Bash paths' };
  const standing = exports.suppressing(path);
  return standing
    ? {
        evidence: 'possible',
        reason: `${standing.name} was exported on line ${standing.line}, perhaps in the same shell`,
      }
    : { evidence: 'converted', reason: 'Git Bash converted it, unless its shell had inherited MSYS_NO_PATHCONV' };
}
