// The trees that a call would delete, for the rules that protect some of them.
import { spell } from '../paths/spellings.ts';
import type { WindowsPath } from '../paths/windows-path.ts';
import { UNKNOWN } from '../shell/model.ts';
import { quoteForAnyShell } from '../shell/paste-quote.ts';
import { type Correction, replaceSpan } from './edits.ts';
import { isOn } from './git-command.ts';
import { actualPath, type PathUse } from './paths/uses.ts';
import type { Analysis } from './rule.ts';

export interface Removal {
  use: PathUse;
  /** `D:\d` for `D:\d\*` too. Each other unknown piece is shown as `*`. */
  tree: WindowsPath;
  by: 'delete' | 'git' | 'forced git';
  /** Its command deletes nothing else and is fed by no pipe, so another command can stand in for it. */
  isAlone: boolean;
}

export function removalsIn({ paths, gitCommands }: Analysis): Removal[] {
  const byGit = new Map(
    gitCommands.filter(({ verb }) => verb === 'worktree remove').map((call) => [call.operands[0], call]),
  );
  const uses = paths.filter(({ access, word }) => access === 'remove' || byGit.has(word));
  return uses.flatMap((use, index) => {
    const tree = actualPath(isEverythingHere(use) ? { ...use, path: '.' } : use)?.replace(/(?<!:)\\\*$/, '');
    if (!tree) return [];
    const git = byGit.get(use.word);
    const by = !git ? 'delete' : isOn(git, '-f', '--f[orce]') ? 'forced git' : 'git';
    const hasOthers = uses[index - 1]?.command === use.command || uses[index + 1]?.command === use.command;
    const isAlone = !hasOthers && !use.command?.pipedPaths;
    return { use, tree, by, isAlone };
  });
}

function isEverythingHere({ path, word }: PathUse): boolean {
  return path === UNKNOWN && word.text === '*';
}

/** Puts one of our own commands in place of the one that deletes. */
export function runInstead({ use, isAlone }: Removal, ours: string, path?: WindowsPath): Correction | undefined {
  const { command } = use;
  const argument = path ? quoteForAnyShell(spell(path, 'slash')) : '';
  // Replacing the command would quietly drop its other deletions.
  if (!command || !isAlone || argument === undefined) return undefined;
  // Git Bash rewrites `//s` on its way to cmd, so that command's own text is not in the source: take all its words.
  return (source) => {
    const span = command.shell === 'cmd' ? { ...command, text: source.slice(command.start, command.end) } : command;
    return replaceSpan(span, `drive-litter ${ours} ${argument}`.trimEnd())(source);
  };
}
