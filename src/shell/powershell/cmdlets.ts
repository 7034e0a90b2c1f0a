// The cmdlets that change what later commands do, that run other commands, or whose output can be told.
import { type Command, UNKNOWN } from '../model.ts';
import { withVariable } from '../variables.ts';
import { resolvePath } from '../words.ts';
import { type Argument, bind, type Signature } from './arguments.ts';
import { evaluateText, startProcess } from './launch.ts';
import type { Session } from './session.ts';
import { flatten, NOTHING, stringAt, textOf, unknownAt, type Value } from './values.ts';

interface CmdletCall {
  command: Command;
  session: Session;
  /** What is piped in. */
  input: Value | undefined;
  bound: Map<string, Value>;
}

interface Cmdlet extends Signature {
  effect?(invocation: CmdletCall): void;
  output?(invocation: CmdletCall): Value;
}

const PATH = 'path|literalpath|lp';

const SET_LOCATION: Cmdlet = { positional: [PATH], named: ['stackname'], effect: setLocation };
const SET_ITEM: Cmdlet = { positional: [PATH, 'value'], named: ['name', 'itemtype|type'], effect: setEnvironmentItem };
const REMOVE_ITEM: Cmdlet = {
  positional: [PATH],
  effect: (invocation) => setEnvironmentItem({ ...invocation, input: NOTHING }),
};
const LIST: Cmdlet = { positional: [PATH], output: listing };
const SET_VARIABLE: Cmdlet = { positional: ['name', 'value'], named: ['scope', 'option'], effect: setVariable };
const SET_ALIAS: Cmdlet = { ...SET_VARIABLE, effect: setAlias };
const RUN_BLOCK: Cmdlet = {
  positional: ['scriptblock'],
  named: ['argumentlist|args', 'computername|cn', 'session', 'credential', 'name', 'filepath', 'inputobject'],
  effect: flagComputedBlock,
};
const PROCESS_STREAMS = ['redirectstandardinput|rsi', 'redirectstandardoutput|rso', 'redirectstandarderror|rse'];
const START_PROCESS: Cmdlet = {
  positional: ['filepath|path', 'argumentlist|args'],
  named: ['workingdirectory', 'environment', 'verb', 'windowstyle', 'credential', ...PROCESS_STREAMS],
  effect: startProcessCmdlet,
};

const CMDLETS = new Map<string, Cmdlet>([
  ['set-location', SET_LOCATION],
  ['push-location', SET_LOCATION],
  ['pop-location', { positional: [], effect: popLocation }],
  ['set-item', SET_ITEM],
  ['new-item', SET_ITEM],
  ['set-content', SET_ITEM],
  ['remove-item', REMOVE_ITEM],
  ['clear-item', REMOVE_ITEM],
  ['set-variable', SET_VARIABLE],
  ['new-variable', SET_VARIABLE],
  ['set-alias', SET_ALIAS],
  ['new-alias', SET_ALIAS],
  ['invoke-command', RUN_BLOCK],
  ['start-job', RUN_BLOCK],
  ['start-threadjob', RUN_BLOCK],
  ['invoke-expression', { positional: ['command'], effect: invokeExpression }],
  ['start-process', START_PROCESS],
  ['get-childitem', LIST],
  ['get-item', LIST],
  ['join-path', { positional: ['path', 'childpath'], output: joinPath }],
  ['write-output', { positional: ['inputobject'], output: ({ bound }) => valuesNamed(bound, 'inputobject', 'args') }],
]);

/** Applies the cmdlet's effect, if it has one, and returns its output. */
export function applyCmdlet(command: Command, args: Argument[], session: Session, input: Value | undefined): Value {
  const cmdlet = CMDLETS.get(command.program);
  if (!cmdlet) return unknownAt(command);
  const invocation = { command, session, input, bound: bind(args, cmdlet) };
  cmdlet.effect?.(invocation);
  return cmdlet.output?.(invocation) ?? unknownAt(command);
}

function valuesNamed(bound: CmdletCall['bound'], ...names: string[]): Value {
  return flatten(names.flatMap((name) => bound.get(name) ?? []));
}

function setLocation({ command, session, bound }: CmdletCall): void {
  if (command.program === 'push-location') session.pushedLocations.push(session.cwd);
  const path = textOf(valuesNamed(bound, 'path'));
  session.cwd = /^[-+]?$/.test(path) ? undefined : resolvePath('powershell', path, session.cwd);
}

function popLocation({ session }: CmdletCall): void {
  session.cwd = session.pushedLocations.pop();
}

function setEnvironmentItem({ command, session, input, bound }: CmdletCall): void {
  const value = bound.get('value') ?? input ?? unknownAt(command);
  const item = textOf(valuesNamed(bound, 'name')).slice(0, 256);
  for (const path of valuesNamed(bound, 'path').items) {
    const name = /^env:[\\/]?(.*)/i.exec(path.value + item)?.[1];
    if (name) session.assign(`env:${name.toLowerCase()}`, value, command);
  }
}

function setVariable({ command, session, input, bound }: CmdletCall): void {
  const name = textOf(valuesNamed(bound, 'name')).toLowerCase();
  if (!name.includes(':')) session.assign(name, bound.get('value') ?? input ?? NOTHING, command);
}

function setAlias({ session, bound }: CmdletCall): void {
  session.aliases.set(textOf(valuesNamed(bound, 'name')).toLowerCase(), textOf(valuesNamed(bound, 'value')) || UNKNOWN);
}

function flagComputedBlock({ command, session, bound }: CmdletCall): void {
  const block = bound.get('scriptblock');
  if (block?.items[0]?.expands && !block.isBlock) session.flagComputed('dynamic-invocation', command, block, false);
}

function invokeExpression({ command, session, input, bound }: CmdletCall): void {
  evaluateText(bound.get('command') ?? input ?? unknownAt(command), command, session);
}

function startProcessCmdlet({ command, session, bound }: CmdletCall): void {
  const folder = bound.get('workingdirectory');
  const cwd = folder ? resolvePath('powershell', textOf(folder), command.cwd) : command.cwd;
  let { env } = command;
  for (const [name, value] of bound.get('environment')?.entries ?? []) {
    const variable = value.items[0] && { value: textOf(value), scope: 'prefix' as const, setBy: command };
    env = withVariable(env, name.toUpperCase(), variable);
  }
  startProcess(
    { ...command, cwd, env },
    bound.get('filepath') ?? unknownAt(command),
    bound.get('argumentlist'),
    session,
  );
}

/** Any other parameter may leave something out. */
const LISTS_ALL = /^-(?:path|literalpath|lp|fo(?:rce)?|r(?:ec(?:urse)?)?|erroraction|ea)$/i;

function listing({ command, input, bound }: CmdletCall): Value {
  const isFiltered =
    valuesNamed(bound, 'args').items.length > 0 ||
    command.args.some(({ value }) => value.startsWith('-') && !LISTS_ALL.test(value));
  if (input || isFiltered) return unknownAt(command);
  const paths = (bound.get('path') ?? stringAt(command.name, '.')).items;
  return { ...unknownAt(command), listing: { paths, cwd: command.cwd } };
}

function joinPath({ command, bound }: CmdletCall): Value {
  if (bound.get('path')?.items.length !== 1) return unknownAt(command);
  const { items } = valuesNamed(bound, 'path', 'childpath', 'args');
  // The slash is left as typed, so that a rule can find the path again in the text that it came from.
  const path = items.map(({ value }, index) => (index === 0 ? value : value.replace(/^[\\/]/, '')));
  const joined = path.map((piece, index) => (/[\\/]$/.test(path[index - 1] ?? '/') ? piece : `/${piece}`)).join('');
  return stringAt(command, joined, items);
}
