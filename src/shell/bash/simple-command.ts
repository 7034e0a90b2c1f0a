import type { Assignment, Command as CommandNode, CommandArgument, Redirection } from 'unbash';
import { literalOutput } from '../literal-output.ts';
import { type Command, isKnown, type Redirect, type Span, UNKNOWN, type Word } from '../model.ts';
import { programName } from '../words.ts';
import { BUILTINS, fileKey, stored } from './builtins.ts';
import { concatenate, expandArgument, expandHereDoc, expandWord, followSubstitutions } from './expand.ts';
import { callFunction } from './functions.ts';
import { UNKNOWN_VALUE, type BashValue } from './scope.ts';
import { bind, type BashSession } from './session.ts';

/** Follows one command, and returns what it prints if that is known. */
export function runSimpleCommand(node: CommandNode, session: BashSession, piped: Word | undefined): Word | undefined {
  const { scope, script } = session;
  const span = script.locate(node.pos, node.end);
  const args = node.name ? argumentsOf(node.name, session) : [];
  for (const item of node.suffix) if (isArgument(item)) for (const word of argumentsOf(item, session)) args.push(word);
  const name = args.shift();
  const { redirects, stdin } = redirectsOf(node.redirects, session, piped);
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  if (!name) {
    const sharesStatement = assignments.length > 1;
    for (const assignment of assignments) assign(assignment, session, { lasts: true, sharesStatement });
    recordRedirects(span, redirects, session);
    return undefined;
  }

  const program = name.value === '.' ? '.' : programName(name.value);
  const lasts = Boolean(scope.options.posix) && SPECIAL_BUILTINS.test(program);
  const before = assignments.map((assignment) => [assignment.name, scope.get(assignment.name)] as const);
  for (const assignment of assignments) {
    assign(assignment, session, {
      lasts: lasts || RUNS_IN_THIS_SHELL.test(program),
      sharesStatement: true,
      exports: true,
    });
  }
  const { env, cwd } = scope;
  const { start, end, text } = span;
  const command: Command = { start, end, text, shell: 'bash', program, name, args, redirects, stdin, env, cwd };
  if (session.isFallback) command.isFallback = true;
  dispatch(command, session);
  if (!lasts) for (const [variable, binding] of before.reverse()) scope.set(variable, binding);
  return outputOf(command, session);
}

/** In POSIX mode, a prefix on one of these outlives the command. */
const SPECIAL_BUILTINS = /^(?:[:.]|eval|exec|export|readonly|set|shift|source|trap|unset)$/;
const RUNS_IN_THIS_SHELL = /^(?:\.|eval|source)$/;

function isArgument(node: CommandArgument | Redirection): node is CommandArgument {
  return node.type === 'Word' || node.type === 'Assignment';
}

function argumentsOf(node: CommandArgument, session: BashSession): Word[] {
  if (node.type === 'Word') return expandArgument(node, session);
  if (node.value.type === 'ArrayValue') followSubstitutions(node, session);
  const value = node.value.type === 'Word' ? expandWord(node.value, session) : UNKNOWN_VALUE;
  const head = { value: `${node.name}${node.append ? '+' : ''}=` };
  return [{ ...session.script.locate(node.pos, node.end), ...concatenate([head, value]) }];
}

interface Assigning {
  /** It holds for the whole shell, not for one program. */
  lasts: boolean;
  sharesStatement: boolean;
  exports?: boolean;
}

function assign(node: Assignment, session: BashSession, { lasts, sharesStatement, exports }: Assigning): void {
  const setBy = session.script.locate(node.pos, node.end);
  bind(
    session,
    node.name,
    elementsOf(node, session),
    { scope: lasts ? 'shell' : 'prefix', setBy, sharesStatement },
    exports,
  );
}

function elementsOf({ name, value, append, index }: Assignment, session: BashSession): BashValue[] {
  const earlier = append ? (session.scope.get(name)?.elements ?? [UNKNOWN_VALUE]) : [];
  if (value.type === 'ArrayValue') {
    session.reader.spend(earlier.length);
    return [...earlier, ...value.elements.flatMap((word) => expandArgument(word, session)).map((word) => stored(word))];
  }
  if (index) followSubstitutions(index, session);
  const assigned = stored(expandWord(value, session), earlier[0]);
  return [index ? UNKNOWN_VALUE : assigned];
}

const NO_REDIRECTS: readonly Redirect[] = [];

export function redirectsOf(
  nodes: readonly Redirection[],
  session: BashSession,
  piped?: Word,
): Pick<Command, 'redirects' | 'stdin'> {
  const redirects: Redirect[] = [];
  let stdin = piped;
  for (const node of nodes) {
    const word =
      node.type === 'HereDoc' ? expandHereDoc(node, session) : node.target && expandWord(node.target, session);
    if (node.type !== 'Redirect') {
      stdin = word;
    } else if (word && node.operator.includes('>') && !(node.operator === '>&' && /^(?:\d*-?|\0)$/.test(word.value))) {
      const isStdout = !node.descriptor || (node.descriptor.type === 'FileDescriptor' && node.descriptor.value === 1);
      const { start, end, text } = session.script.locate(node.pos, node.end);
      redirects.push({ start, end, text, target: word, isStdout });
    }
  }
  return { redirects: redirects.length > 0 ? redirects : NO_REDIRECTS, stdin };
}

/** For redirects that belong to no program: `>file` alone, or those after a loop or a group. */
export function recordRedirects(span: Span, redirects: readonly Redirect[], { reader, scope }: BashSession): void {
  if (redirects.length === 0) return;
  const name = { ...span, value: '' };
  reader.record({ ...span, shell: 'bash', program: '', name, args: [], redirects, env: scope.env, cwd: scope.cwd });
}

function dispatch(command: Command, session: BashSession): void {
  const { reader, functions } = session;
  const shellFunction = functions.get(command.name.value);
  if (shellFunction && !shellFunction.isRunning) {
    recordRedirects(command, command.redirects, session);
    return callFunction(
      shellFunction,
      command.args.map((word) => stored(word)),
      session,
    );
  }
  if (command.program.includes(UNKNOWN)) reader.flag('dynamic-invocation', command, true);
  reader.run(command);
  const [name, ...args] = ['builtin', 'command'].includes(command.program)
    ? command.args.filter(({ value }) => value !== '-p')
    : [];
  const builtin = name ? { ...command, program: name.value, name, args } : command;
  BUILTINS.get(builtin.program)?.(builtin, session);
}

function outputOf(command: Command, session: BashSession): Word | undefined {
  const output = literalOutput(command);
  const file = command.redirects.findLast(({ isStdout }) => isStdout)?.target;
  if (output && file && isKnown(file.value)) session.written.set(fileKey(file, session), output);
  return file ? undefined : output;
}
