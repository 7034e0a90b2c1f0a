// Sorts a command's arguments into the paths that it reads, writes and removes. Text is left out.
import type { WindowsPath } from '../../paths/windows-path.ts';
import { suppressorOf } from '../../shell/conversion.ts';
import type { Command, Word } from '../../shell/model.ts';
import { type Arguments, hasOption, parseArguments, valuesOf } from '../../shell/options.ts';
import { spanOf } from '../../shell/words.ts';
import { gitCommand } from '../git-command.ts';
import { isCmdlet, isPathParameter, parseCmdletArguments } from './cmdlet-arguments.ts';
import { DEFAULT_USAGE, type Usage, usageOf } from './programs.ts';
import { switchLetters, withoutSwitches } from './switches.ts';

/** `remove` is a recursive delete. */
export type Access = 'read' | 'write' | 'remove';

/** `guessed`: neither a table nor the code makes its use plain. `may-be-text`: it may be a name for a service. */
export type Uncertainty = 'guessed' | 'may-be-text';

export interface PathArgument {
  /** Its value is the path alone, without the `--out=` before it. */
  word: Word;
  /** The whole argument, which is what Git Bash decides on. */
  argument: string;
  access: Access;
  cwd: WindowsPath | undefined;
  uncertainty?: Uncertainty | undefined;
}

interface ProgramArguments extends Arguments {
  usage: Usage;
  cwd?: WindowsPath | undefined;
}

export function pathArguments(command: Command): PathArgument[] {
  const invocation = invocationOf(command);
  const { usage, options, operands, cwd = command.cwd } = invocation;
  if (hasOption(invocation, '-whatif -tosession')) return [];
  const uncertainty = usage === DEFAULT_USAGE ? 'guessed' : usage.operands === 'unsure' ? 'may-be-text' : undefined;
  const pathAccess = usage.operands === 'remove' ? removalAccess(command, invocation) : 'read';
  const found: PathArgument[] = [];
  for (const { name, word, value, isAttached } of options) {
    const access = value && optionAccess(name, command, invocation, pathAccess);
    const argument = isAttached ? word.value : value?.value;
    if (access && argument) found.push({ word: value, argument, access, cwd, uncertainty });
  }
  const accessAt = operandAccess(invocation, pathAccess);
  operands.forEach((word, index) => {
    const access = accessAt(index);
    if (access) found.push({ word, argument: word.value, access, cwd, uncertainty });
  });
  if (usage.fillsCwd && !found.some(({ access }) => access === 'write')) {
    found.push({ word: { ...spanOf(command.name), value: '.' }, argument: '.', access: 'write', cwd });
  }
  return usage.operands === 'text' ? found : found.concat(buildProperties(command));
}

const PROPERTY = /^(?:\/|--?)(?:p|property):(\w+(?:dir|directory|path|folder|file|url))=(\/[a-z]\/[^;]*)/i;
const OUTPUT_PROPERTY = /^(?:\w*output|out|int|publish|artifacts)(?:dir|path|url)$/i;

/** MSBuild's `/p:OutDir=/d/x`, where it arrives as typed. When Git Bash converts it, the switch itself is lost. */
function buildProperties({ shell, args, env, cwd }: Command): PathArgument[] {
  return args.flatMap((word) => {
    const [, name = '', value] = (word.value.includes('=/') && PROPERTY.exec(word.value)) || [];
    if (!value || (shell === 'bash' && !suppressorOf(word.value, env))) return [];
    return {
      word: { ...word, value },
      argument: word.value,
      access: OUTPUT_PROPERTY.test(name) ? 'write' : 'read',
      cwd,
    };
  });
}

function invocationOf(command: Command): ProgramArguments {
  if (isCmdlet(command)) {
    const usage = usageOf(command.program) ?? { operands: 'text' };
    const { options, operands } = parseCmdletArguments(command);
    return { usage, options, operands: operands.concat(command.pipedPaths ?? []) };
  }
  const git = gitCommand(command);
  if (git) {
    const options = [...git.globals.options, ...git.options];
    return { options, operands: git.operands, cwd: git.cwd, usage: usageOf(`git ${git.verb}`) ?? usageOf('git') ?? {} };
  }
  const { usage, args } = subcommandOf(command);
  const valued = [usage.writes, usage.text, usage.valued].join(' ');
  const { options, operands } = parseArguments(args, { valued });
  return { options, operands: withoutSwitches(operands, command), usage };
}

export function isPython(program: string): boolean {
  return program.startsWith('py') && /^(?:py|pythonw?[\d.]*)$/.test(program);
}

function subcommandOf(command: Command): { usage: Usage; args: readonly Word[] } {
  const emptied = command.program === 'find' && emptiedByFind(command.args);
  if (emptied) return { usage: { operands: 'remove' }, args: emptied };
  if (command.program === 'tar') return tarUsage(command.args);
  const { program, args } = pythonModuleOf(command) ?? command;
  for (let depth = Math.min(2, args.length); depth >= 0; depth--) {
    const usage = usageOf([program, ...args.slice(0, depth).map(({ value }) => value)].join(' '));
    if (usage) return { usage, args: args.slice(depth) };
  }
  return { usage: DEFAULT_USAGE, args };
}

function pythonModuleOf({ program, args }: Command): Pick<Command, 'program' | 'args'> | undefined {
  const nameAt = isPython(program) ? args.findIndex(({ value }) => !value.startsWith('-')) : -1;
  const name = args[nameAt - 1]?.value === '-m' ? args[nameAt] : undefined;
  return name && { program: name.value, args: args.slice(nameAt + 1) };
}

/** The folders of a `find … -delete` that tests nothing. */
function emptiedByFind(args: readonly Word[]): Word[] | undefined {
  const start = args.findIndex(({ value }) => /^[-(!]/.test(value));
  if (start < 1 || args.length - start > 8) return undefined;
  const expression = args
    .slice(start)
    .map(({ value }) => value)
    .join(' ');
  return /^(?:(?:-depth|-xdev|-mindepth 1|-type f) )*-delete$/.test(expression) ? args.slice(0, start) : undefined;
}

/** What tar writes depends on its mode, and its first group of options needs no dash. */
function tarUsage(typed: readonly Word[]): { usage: Usage; args: Word[] } {
  const args = typed.map((word, index) => (index === 0 ? { ...word, value: word.value.replace(/^\b/, '-') } : word));
  const parsed = parseArguments(args, usageOf('tar'));
  const mode = hasOption(parsed, '-c --create') ? ' create' : hasOption(parsed, '-x --extract') ? ' extract' : '';
  return { usage: usageOf(`tar${mode}`) ?? {}, args };
}

function optionAccess(
  name: string,
  command: Command,
  invocation: ProgramArguments,
  pathAccess: Access,
): Access | undefined {
  const { writes = '', text = '', operands } = invocation.usage;
  if (writes.split(' ').includes(name)) return 'write';
  if (text.split(' ').includes(name)) return undefined;
  if (!isCmdlet(command)) return operands === 'text' ? undefined : 'read';
  return isPathParameter(name) ? pathAccess : undefined;
}

function operandAccess(invocation: ProgramArguments, pathAccess: Access): (index: number) => Access | undefined {
  const { usage, operands } = invocation;
  const targetIsNamed = valuesOf(invocation, usage.writes ?? '').length > 0;
  switch (usage.operands) {
    case 'text':
      return () => undefined;
    case 'write':
      return () => 'write';
    case 'first':
      return (index) => (index === 0 && !targetIsNamed ? 'write' : undefined);
    case 'second':
      return (index) => (index === 1 ? 'write' : 'read');
    case 'last': {
      const hasSource = operands.length > 1 || hasOption(invocation, '-path -literalpath');
      return (index) => (index === operands.length - 1 && hasSource && !targetIsNamed ? 'write' : 'read');
    }
    case 'search': {
      const patternIsNamed = hasOption(invocation, '-e --regexp -pattern');
      return (index) => (index === 0 && !patternIsNamed ? undefined : 'read');
    }
    default:
      return () => pathAccess;
  }
}

const ALWAYS_RECURSIVE = /^(?:find|rimraf|trash(?:-put|-cli)?)$/;

/** Deleting one file makes no litter and takes no worktree, so it counts as a read. */
function removalAccess({ program, args }: Command, parsed: Arguments): Access {
  const isRecursive =
    ALWAYS_RECURSIVE.test(program) ||
    hasOption(parsed, '-r -R --recursive -recurse') ||
    args.some(({ value }) => switchLetters(value).includes('s'));
  return isRecursive ? 'remove' : 'read';
}
