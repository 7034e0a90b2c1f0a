import { isAtOrBelow, letterOf, onDrive, sameName, segmentsOf } from '../../../paths/windows-path.ts';
import { isKnown } from '../../../shell/model.ts';
import { HOME_VARIABLES } from '../../../shell/variables.ts';
import type { GuardContext } from '../../context.ts';
import { isCmdlet } from '../../paths/cmdlet-arguments.ts';
import { actualPath, type PathUse, staysUnconverted } from '../../paths/uses.ts';
import { type Removal, removalsIn, runInstead } from '../../removals.ts';
import { type Analysis, type Hit, type Rule, shown } from '../../rule.ts';
import { removalsThroughLinks } from './links.ts';
import { phantomOf, tempSinkOf } from '../../sinks.ts';

export const unsafeDelete: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: "Deleting a drive's root or the home folder, or through a link",
  check,
  guardsData: true,
};

function* check(analysis: Analysis): Iterable<Hit> {
  const { paths, context } = analysis;
  for (const use of paths) {
    const place = use.access === 'remove' && deletesAll(use) ? vitalPlace(use, context) : undefined;
    if (!place) {
      if (use.access === 'remove') yield* belowUnsetVariable(use, context);
      continue;
    }
    const isFromEmpty = hasEmptyVariable(use);
    yield {
      span: use.word,
      onlyWarns: isFromEmpty,
      message: `This would delete everything in ${place}${causeOf(use, analysis, isFromEmpty)}. Name the one folder that you mean, in full.`,
    };
  }
  for (const removal of removalsIn(analysis)) {
    const message = removal.by === 'delete' && deletesAll(removal.use) && worktreeRisk(removal, context);
    if (!message) continue;
    const isOneWorktree = sameName(context.disk.worktreeIn(removal.tree, 'glance') ?? '', removal.tree);
    yield {
      span: removal.use.word,
      onlyWarns: true,
      message: `${message} drive-litter clean --worktree deregisters one, follows no link, and can be undone.`,
      correction: isOneWorktree ? runInstead(removal, 'clean --worktree', removal.tree) : undefined,
    };
  }
  yield* removalsThroughLinks(analysis);
}

/** Only a call has an environment to go by. A script that is linted, which has no folder either, may be given any. */
function* belowUnsetVariable({ word, command }: PathUse, { env, cwd }: GuardContext): Iterable<Hit> {
  const [, name = ''] = /^"?\$\{?([a-z]\w*)\}?"?[/\\]\*[/\\]?"?$/i.exec(word.text) ?? [];
  if (!cwd || command?.shell !== 'bash' || word.unset?.[0] !== name || isKnown(word.value.charAt(0))) return;
  if (env[name] && !/^(?:TEMP|TMP|TMPDIR)$/.test(name)) return;
  const loss = env[name]
    ? `$${name} is the temp folder, so this would delete every running program's files there`
    : `Nothing here sets $${name}, and if it is empty this would delete everything in Git Bash's own root folder`;
  yield { span: word, onlyWarns: true, message: `${shown(loss)}. Name the one folder that you mean, in full.` };
}

/** Not with a filter, nor when code adds to the path, nor by one of cmd's commands in Bash, where it fails. */
function deletesAll({ command, uncertainty }: PathUse): boolean {
  if (uncertainty) return false;
  if (command?.shell === 'bash') return !/^(?:rd|rmdir|del|erase)$/.test(command.program);
  return !command?.args.slice(0, 20).some(({ value }) => /^-(?:inc|fi)/i.test(value));
}

/** A variable that the text leaves empty may be set on a path that was not followed, or be tested first. */
function hasEmptyVariable({ path, word: { text, expands } }: PathUse): boolean {
  if (!expands) return false;
  const startsEmpty = /^[/\\](?![a-z])/i.test(path) && /^"?\$/.test(text);
  return startsEmpty || (/[/\\]\$\{?\w+\}?"?(?:\/\*?)?"?$/.test(text.slice(-80)) && /[/\\][*\0]?$/.test(path));
}

/** `{*,.*}` and `{,.}*`, which take hidden names too. */
const STAR_IN_BRACES = /(?:^|\/)\{(?:(?:[^{}/]*,)?\*(?:,[^{}/]*)?\}|(?:,\.|\.,)\}\*)$/;

const HOME_AS_TYPED = /^"?(?:~|\$\{?(?:HOME|(?:env:)?USERPROFILE)\}?|%USERPROFILE%)"?[/\\]?\*?"?$/i;

const SHARE_ROOT = /^[/\\]{2}[\w.$-]{2,}[/\\][^/\\]+[/\\]?$/;

/** A drive's or a share's root, or the home folder or one above it, in words. */
function vitalPlace(use: PathUse, { disk, home }: GuardContext): string | undefined {
  const { word, command } = use;
  const endsInStar =
    /(?:^|[/\\"'])\*(?:\*|\.\*)?[/\\]?["']?$/.test(word.text.slice(-6)) || STAR_IN_BRACES.test(word.text.slice(-40));
  const path = (endsInStar ? use.path.replace(/[*\0](?:\.?[*\0])?[/\\]?$/, '.') : use.path).replace(
    /(?<=[/\\])\.$/,
    '',
  );
  const isMoved = word.origins || HOME_VARIABLES.some((name) => command?.env.has(name));
  const isUnknownHome = !isKnown(path) && !isMoved && HOME_AS_TYPED.test(word.text);
  if (isUnknownHome || (command && isCmdlet(command) && /^~[/\\]?$/.test(path))) return 'the home folder';
  if (path === '' || !isKnown(path)) return undefined;
  if (path === '/' && !staysUnconverted(use)) return "Git Bash's own root folder";
  if (SHARE_ROOT.test(path)) return `the share ${shown(path.replaceAll('/', '\\').replace(/\\$/, ''))}`;
  const tree = actualPath({ ...use, path });
  if (!tree) return /^[/\\]$/.test(path) ? 'the root of the current drive' : undefined;
  if (segmentsOf(tree).length === 0) return disk.isMounted(letterOf(tree)) ? onDrive(letterOf(tree)) : undefined;
  if (!home || !isAtOrBelow(tree, home)) return undefined;
  return `${shown(tree)}, which ${sameName(tree, home) ? 'is' : 'holds'} the home folder`;
}

function causeOf({ path, word, command }: PathUse, { shell }: Analysis, isFromEmpty: boolean): string {
  if (isFromEmpty) return ', if the variable in it is empty';
  if (path === '\\' && command?.shell === 'cmd' && shell === 'powershell') {
    return ', because PowerShell does not read \\" as a quote: the string ends there, and cmd is given \\ as a path';
  }
  const isReadOnly = command?.shell === 'powershell' && /^"?\$home\b/i.test(word.text);
  return isReadOnly ? ' (assigning to $HOME does not change it in PowerShell)' : '';
}

function worktreeRisk({ tree }: Removal, context: GuardContext): string | undefined {
  const worktree = tree.endsWith('\\node_modules') ? undefined : context.disk.worktreeIn(tree, 'glance');
  // One in litter is phantom-removal's.
  if (!worktree || tempSinkOf(worktree, context) || phantomOf(worktree, context)) return undefined;
  return `Deleting ${shown(tree)} would take the git worktree ${shown(worktree)} with any work in it, and leave it registered.`;
}
