// Turns a call into a command of the model.
import { COST } from '../budget.ts';
import { type Command, isKnown, type Redirect, type Word } from '../model.ts';
import { FOLDER_JUMPERS, programName } from '../words.ts';
import { cmdletForAlias } from './aliases.ts';
import { type Argument, bind, evaluateArguments, wordsOf } from './arguments.ts';
import { applyCmdlet } from './cmdlets.ts';
import { runInPlace } from './launch.ts';
import type { Session } from './session.ts';
import type { Call, Enclosed, Node, Redirected, Redirection } from './syntax/nodes.ts';
import { asWord, NOTHING, unknownAt, type Value, wordAt } from './values.ts';

/** Each argument is compared with each parameter. */
const MOST_PARAMETERS = 64;
const REMOTE_PARAMETER = /^-(?:session|hostname|computer|cn$|containerid|vm|connectionuri)/i;
const VERB_NOUN = /^[a-z]+-[a-z]\w*$/;

export function evaluateCall(call: Call, session: Session, input?: Value): Value {
  const evaluated = session.evaluate(call.name);
  // `& $null` is an error, so the variable must have been set where we could not see.
  const callee = evaluated.items.length > 0 ? evaluated : unknownAt(call.name.span);
  const name = asWord(call.name.span, callee);
  const program = callee.isBlock ? '' : programOf(name, session);
  if (isComputed(call, name, program)) session.flagComputed('dynamic-invocation', call.span, callee, isKnown(program));

  const body = session.functions.get(program);
  const evaluate = (): Argument[] =>
    evaluateArguments(call.args, session, body !== undefined || VERB_NOUN.test(program));
  const isRemote = program === 'invoke-command' && call.args.some(({ span }) => REMOTE_PARAMETER.test(span.text));
  const args = isRemote ? session.reader.forOtherSystem(evaluate) : evaluate();
  const command = commandAt(call, session, program, name, wordsOf(args));
  if (input?.items.some(({ value }) => value.length > 1 || isKnown(value))) {
    command.stdin = asWord(input.items[0] ?? name, input, '\n');
  }
  // A block, as in `-Path { … }`, computes each path from what is piped in.
  const takesPaths = input && program === 'remove-item' && !args.some(({ value }) => value?.isBlock);
  if (takesPaths) command.pipedPaths = pathsIn(input, session);
  session.reader.run(command);

  if (body) callFunction(body, args, session);
  else if (call.operator === '.' && program.endsWith('.ps1')) dotSource(name, session);
  else if (/^[a-z]:$/.test(program) || FOLDER_JUMPERS.includes(program)) session.cwd = undefined;
  return applyCmdlet(command, args, session, input);
}

function pathsIn({ listing, items }: Value, { cwd, reader }: Session): readonly Word[] {
  const paths = listing && listing.cwd === cwd ? listing.paths : items.filter(({ value }) => isKnown(value));
  reader.spend(paths.reduce((work, { value }) => work + COST.word + value.length + (cwd?.length ?? 0), 0));
  return paths;
}

/** `'text' > file` is `Write-Output 'text' > file`. */
export function evaluateRedirected(node: Redirected, session: Session): Value {
  const { items } = session.evaluate(node.source);
  session.reader.record(commandAt(node, session, 'write-output', wordAt(node.source.span, 'write-output'), items));
  return NOTHING;
}

/** `& "$root\git.exe"` is not: it names its program, wherever that may be. An alias for `$x` is. */
function isComputed(call: Call, name: Word, program: string): boolean {
  if (!name.expands) return isKnown(name.value) && !isKnown(program);
  return call.name.kind !== 'text' || /[$)]/.test(programName(name.text));
}

function programOf({ value }: Word, session: Session): string {
  const typed = value.toLowerCase();
  const name = session.aliases.get(typed)?.toLowerCase() ?? typed;
  return cmdletForAlias(name) ?? programName(name);
}

function commandAt(
  { span, redirects: written }: Call | Redirected,
  session: Session,
  program: string,
  name: Word,
  args: readonly Word[],
): Command {
  const redirects = written.flatMap((redirection) => evaluateRedirect(redirection, session));
  const { start, end, text } = span;
  return { start, end, text, shell: 'powershell', program, name, args, redirects, env: session.env, cwd: session.cwd };
}

/** None for `> $null`. */
function evaluateRedirect({ span, isStdout, target }: Redirection, session: Session): Redirect[] {
  const value = session.evaluate(target);
  const { start, end, text } = span;
  return value.items.length === 0 ? [] : [{ start, end, text, isStdout, target: asWord(target.span, value) }];
}

function dotSource(path: Word, session: Session): void {
  const code = isKnown(path.value) ? session.reader.load(path, session.cwd) : undefined;
  if (code && session.mayReplay({ ...code, text: code.value })) runInPlace(code, session);
}

function callFunction(body: Enclosed, args: Argument[], session: Session): void {
  if (!session.mayReplay(body.span)) return;
  const [first] = body.body;
  const names = first?.kind === 'parameters' ? first.items.slice(0, MOST_PARAMETERS).map(parameterName) : [];
  runFunction(body, session, bind(args, { positional: names }));
}

/** A parameter that is not among `bound` takes its default. */
export function runFunction(body: Enclosed, session: Session, bound = new Map<string, Value>()): void {
  session.inFunction(body, () => {
    const [first, ...rest] = body.body;
    const hasParameters = first?.kind === 'parameters';
    if (hasParameters) session.evaluate(first);
    session.assign('args', unknownAt(body.span), body.span);
    for (const [name, value] of bound) session.assign(name, value, value.items[0] ?? body.span);
    session.run(hasParameters ? rest : body.body);
  });
}

function parameterName(node: Node): string {
  const variable = node.kind === 'assignment' ? node.target : node;
  return variable.kind === 'variable' ? variable.name : '';
}
