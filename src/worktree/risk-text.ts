// A checkout's work, in a user's words.
import { counted } from '../collections/wording.ts';
import { type Risk, type RiskCounts, type RiskNames, risksIn } from './risks.ts';

const RISKS: Record<Risk, (count: number) => string> = {
  modified: (count) => counted(count, 'modified file'),
  staged: (count) => counted(count, 'staged change'),
  untracked: (count) => counted(count, 'untracked file'),
  ignored: (count) => counted(count, 'ignored path'),
  'hidden-edits': (count) => `${counted(count, 'edit')} hidden from git status`,
  'unreachable-commits': (count) => `${counted(count, 'commit')} on no branch`,
  'private-refs': (count) => `${counted(count, 'private ref')} to a blob, tree or tag`,
  'operation-in-progress': () => 'an unfinished merge, rebase, pick or bisect',
  submodules: (count) => counted(count, 'submodule'),
  stashes: (count) => counted(count, 'stash', 'stashes'),
  'unpushed-commits': (count) => counted(count, 'unpushed commit'),
};

/** `1 ignored path (.env), 5 untracked files (a, b, c, …)`. The names come from disk, and are not yet printable. */
export function describeRisks(counts: RiskCounts, names: RiskNames = {}): string {
  return risksIn(counts)
    .map((risk) => {
      const [count, first] = [counts[risk] ?? 0, names[risk] ?? []];
      if (first.length === 0) return RISKS[risk](count);
      if (risk === 'unpushed-commits') return `${RISKS[risk](count)} (on ${first.join(', ')})`;
      return `${RISKS[risk](count)} (${first.join(', ')}${count > first.length ? ', …' : ''})`;
    })
    .join(', ');
}
