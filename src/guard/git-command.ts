import type { WindowsPath } from '../paths/windows-path.ts';
import type { Command, Word } from '../shell/model.ts';
import { type Arguments, type Option, parseArguments, valuesOf } from '../shell/options.ts';
import { resolvePath } from '../shell/words.ts';

export interface GitCommand extends Arguments {
  command: Command;
  /** `commit`, or `worktree add`. The options and operands are the ones after it. */
  verb: string;
  /** The last word of the verb. */
  verbWord: Word;
  /** The options before the verb. */
  globals: Arguments;
  /** After `-C`. */
  cwd: WindowsPath | undefined;
}

const GLOBAL_VALUED = '-C -c --git-dir --work-tree --namespace --config-env';
const HISTORY_VALUED = '-S -G -L --grep --author --format --pretty';
const MESSAGE_VALUED = '-m --message -F --file';

/** The options that take a value, which would otherwise be read as operands or as more options. */
const VALUED = new Map([
  ['archive', '-o --output --prefix --format --remote'],
  ['checkout', '-b -B --orphan'],
  ['clean', '-e --exclude'],
  ['clone', '-b --branch -o --origin -c --config -j --jobs -u --depth --filter --reference --separate-git-dir'],
  ['commit', `${MESSAGE_VALUED} -C -c -t --template --author --date --fixup --squash --cleanup --trailer`],
  ['format-patch', '-o --output-directory'],
  ['grep', '-e -f -A -B -C -m'],
  ['init', '-b --initial-branch --template --separate-git-dir'],
  ['log', HISTORY_VALUED],
  ['merge', MESSAGE_VALUED],
  ['notes', MESSAGE_VALUED],
  ['push', '-o --push-option --repo --receive-pack'],
  ['restore', '-s --source'],
  ['show', HISTORY_VALUED],
  ['stash', MESSAGE_VALUED],
  ['submodule add', '-b --branch --name --depth --reference'],
  ['switch', '-c -C --orphan'],
  ['tag', MESSAGE_VALUED],
  ['worktree add', '-b -B --reason'],
]);

const VERB_GROUPS = new Set(['worktree', 'bundle', 'submodule']);

export function gitCommand(command: Command): GitCommand | undefined {
  if (command.program !== 'git') return undefined;
  const globals = parseArguments(command.args, { valued: GLOBAL_VALUED, stopAtOperand: true });
  const verbWords = globals.operands.slice(0, VERB_GROUPS.has(globals.operands[0]?.value ?? '') ? 2 : 1);
  const verbWord = verbWords.at(-1);
  if (!verbWord) return undefined;
  const verb = verbWords.map(({ value }) => value).join(' ');
  const cwd = valuesOf(globals, '-C').reduce((from, { value }) => resolvePath(command.shell, value, from), command.cwd);
  const { options, operands } = parseArguments(globals.operands.slice(verbWords.length), {
    valued: VALUED.get(verb),
    attachedOnly: verb === 'commit' ? '-u -S' : undefined,
  });
  return { command, verb, verbWord, globals, cwd, options, operands };
}

/** One word for each `-m` of a commit. */
export function commitMessages(call: GitCommand): Word[] {
  return call.verb === 'commit' ? valuesOf(call, '-m --message') : [];
}

/**
 * The options that switch something on, less those that a later `--no-…` takes back. `long` is written as in
 * `--f[orce]`, since git takes any start of a name that no other option of the command shares.
 */
export function optionsOn({ options }: Arguments, short: string, long: string): Option[] {
  const [shortest = '', rest = ''] = long.split(/[[\]]/);
  const isLong = (name: string): boolean => name.startsWith(shortest) && (shortest + rest).startsWith(name);
  const negatedAt = options.findLastIndex(({ name }) => name.startsWith('--no-') && isLong(`--${name.slice(5)}`));
  return options.slice(negatedAt + 1).filter(({ name }) => name === short || isLong(name));
}

export function isOn(call: Arguments, short: string, long: string): boolean {
  return optionsOn(call, short, long).length > 0;
}
