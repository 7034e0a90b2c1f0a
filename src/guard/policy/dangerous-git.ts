import type { Word } from '../../shell/model.ts';
import { hasOption, valuesOf } from '../../shell/options.ts';
import { dropOption } from '../corrections.ts';
import { allOf, type Correction, insertAfter, replaceMatches, replaceSpan } from '../edits.ts';
import { type GitCommand, isOn, optionsOn } from '../git-command.ts';
import type { Analysis, Hit, Rule } from '../rule.ts';
import { mayRunGit } from '../unreadable.ts';

export const dangerousGit: Rule = {
  kind: 'policy',
  level: 'off',
  summary: 'Git commands that discard work or overwrite history',
  check,
  riskInUnread: mayRunGit,
};

type Danger = Pick<Hit, 'message' | 'correction'>;

const DANGERS = new Map<string, (call: GitCommand) => Danger | undefined>([
  ['reset', hardReset],
  ['clean', forcedClean],
  ['push', forcedPush],
  ['checkout', wholeTreeRestore],
  ['restore', wholeTreeRestore],
  ['switch', forcedSwitch],
  ['worktree remove', forcedWorktreeRemoval],
]);

function* check({ gitCommands }: Analysis): Iterable<Hit> {
  for (const call of gitCommands) {
    const dryRun = call.verb === 'clean' ? '--d[ry-run]' : '--dr[y-run]';
    const danger =
      isOn(call, '-n', dryRun) || hasOption(call, '-h --help') ? undefined : DANGERS.get(call.verb)?.(call);
    if (danger) yield { span: call.command, ...danger };
  }
}

const FORCE = ['-f', '--f[orce]'] as const;

function hardReset(call: GitCommand): Danger | undefined {
  const hard = optionsOn(call, '', '--h[ard]').at(-1);
  // The last mode that is given wins.
  const mode = call.options.findLast((option) => option === hard || /^--(?:so|mi|me|k)/.test(option.name));
  if (!hard || mode !== hard) return undefined;
  return {
    message: 'git reset --hard discards uncommitted changes for good. --keep stops rather than lose any.',
    correction: replaceSpan(hard.word, '--keep'),
  };
}

function forcedClean(call: GitCommand): Danger | undefined {
  const waivesForce = call.globals.options.some(({ value }) => /^clean\.requireforce=/i.test(value?.value ?? ''));
  if (!isOn(call, ...FORCE) && !waivesForce) return undefined;
  return {
    message: 'A forced git clean deletes untracked files for good. List them with -n, and delete the ones you mean.',
    correction: insertAfter(call.verbWord, ' -n'),
  };
}

function forcedPush(call: GitCommand): Danger | undefined {
  const forces = [...optionsOn(call, ...FORCE), ...optionsOn(call, '', '--m[irror]')];
  const refspecs = call.operands.filter(({ value }) => value.startsWith('+'));
  if (forces.length === 0 && refspecs.length === 0) return undefined;
  return {
    message: "A forced push overwrites the remote's history. --force-with-lease stops if someone else has pushed.",
    correction: allOf([
      insertAfter(call.verbWord, ' --force-with-lease'),
      replaceMatches(refspecs, /\+/g, () => ''),
      ...forces.map(dropOption),
    ]),
  };
}

/** The `:/`, `:!` or `:(top,glob)` before a pathspec. */
const MAGIC = /^:(?:\([^)]*\)|[/!^]*:?)/;

function isExclusion({ value }: Word): boolean {
  return /[!^]|exclude/.test(MAGIC.exec(value)?.[0] ?? '');
}

function isWholeTree(word: Word): boolean {
  const { value, text } = word;
  if (/^(?:\.\/)?\*+$/.test(text)) return true;
  const names = value.replace(MAGIC, '').split(/[/\\]/);
  const isAll = names.every((name) => /^(?:\.{0,2}|\*+)$/.test(name));
  return isAll && /^[:.*]/.test(value) && !isExclusion(word) && !value.includes('attr:');
}

/** With nothing but exclusions, git takes all the rest. */
function onlyExcludes({ verb, operands, command }: GitCommand): boolean {
  const dashes = command.args.find(({ value }) => value === '--');
  const pathspecs = verb === 'checkout' && dashes ? operands.filter(({ start }) => start > dashes.start) : operands;
  return pathspecs.length > 0 && pathspecs.every(isExclusion);
}

function wholeTreeRestore(call: GitCommand): Danger | undefined {
  const touchesOnlyIndex = isOn(call, '-S', '--st[aged]') && !isOn(call, '-W', '--w[orktree]');
  const isForcedCheckout = call.verb === 'checkout' && isOn(call, ...FORCE) && call.operands.length < 2;
  if (touchesOnlyIndex || isOn(call, '-p', '--patc[h]')) return undefined;
  if (!isForcedCheckout && !call.operands.some(isWholeTree) && !onlyExcludes(call)) return undefined;
  return {
    message: `This git ${call.verb} discards the uncommitted changes in the whole tree. Stash them, or name the files.`,
    correction: isForcedCheckout ? allOf(optionsOn(call, ...FORCE).map(dropOption)) : stashInstead(call),
  };
}

/** A stash goes back to HEAD, so it does not stand in for taking the files from anywhere else. */
function stashInstead(call: GitCommand): Correction | undefined {
  const { verbWord, command, operands } = call;
  const sources = [...operands.filter((word) => !isWholeTree(word)), ...valuesOf(call, '-s --source')];
  if (hasOption(call, '--ours --theirs') || sources.some(({ value }) => value !== 'HEAD')) return undefined;
  const end = command.args.at(-1)?.end ?? verbWord.end;
  return (source) => replaceSpan(verbWord, 'stash push')(source).map((edit) => ({ ...edit, end }));
}

function forcedSwitch(call: GitCommand): Danger | undefined {
  const forces = [...optionsOn(call, ...FORCE), ...optionsOn(call, '', '--di[scard-changes]')];
  if (forces.length === 0) return undefined;
  return {
    message: 'A forced git switch discards uncommitted changes for good. Unforced, git stops rather than lose any.',
    correction: allOf(forces.map(dropOption)),
  };
}

function forcedWorktreeRemoval(call: GitCommand): Danger | undefined {
  const forces = optionsOn(call, ...FORCE);
  if (forces.length === 0) return undefined;
  return {
    message: 'git worktree remove --force deletes uncommitted work. Without --force, git stops if there is any.',
    correction: allOf(forces.map(dropOption)),
  };
}
