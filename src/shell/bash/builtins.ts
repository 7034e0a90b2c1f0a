// The builtins that change the shell that runs them.
import { type Command, isKnown, type Word } from '../model.ts';
import { hasOption, parseArguments, valuesOf } from '../options.ts';
import { FOLDER_JUMPERS, joinWords, resolvePath, spanOf } from '../words.ts';
import { concatenate } from './expand.ts';
import { withOptions } from './options.ts';
import { UNKNOWN_VALUE, type BashValue } from './scope.ts';
import { bind, type BashSession } from './session.ts';

type Builtin = (command: Command, session: BashSession) => void;

export const BUILTINS = new Map<string, Builtin>([
  ['export', declare],
  ['declare', declare],
  ['typeset', declare],
  ['local', declare],
  ['readonly', declare],
  ['unset', unset],
  ['set', set],
  ['shift', shift],
  ['read', read],
  ['cd', changeFolder],
  ['pushd', changeFolder],
  ['popd', changeFolder],
  ...FOLDER_JUMPERS.map((name) => [name, jump] as const),
  ['eval', evaluate],
  ['source', source],
  ['.', source],
  ['trap', trap],
]);

/** A value built up from more assignments than this counts as unknown, which keeps `s="$s x"` from costing n². */
const MOST_ORIGINS = 8;

/** A word as a variable holds it, remembering where it was typed. */
export function stored(word: Word, before?: BashValue): BashValue {
  const whole = concatenate([before ?? { value: '' }, { value: '', origins: [spanOf(word)] }, word]);
  return (whole.origins?.length ?? 0) > MOST_ORIGINS ? UNKNOWN_VALUE : whole;
}

function declare(command: Command, session: BashSession): void {
  const { program, args } = command;
  const { scope } = session;
  const flags = args.filter(({ value }) => /^[-+]/.test(value)).map(({ value }) => value);
  const has = (flag: RegExp): boolean => flags.some((text) => flag.test(text));
  if (has(/^-\w*[fF]/)) return;
  const unexports = has(program === 'export' ? /^-\w*n/ : /^\+\w*x/);
  const exports = program === 'export' || has(/^-\w*x/);
  const isLocal = program !== 'export' && program !== 'readonly' && !has(/^-\w*g/);
  const sharesStatement = args.length - flags.length > 1;
  for (const word of args) {
    const [head, name, operator] = /^(\w+)(\+?=|$)/.exec(word.value) ?? [];
    if (!head || !name) continue;
    if (isLocal) scope.makeLocal(name);
    const assigned = {
      ...word,
      value: word.value.slice(head.length),
      withBackslashes: word.withBackslashes?.slice(head.length),
    };
    const elements = operator
      ? [stored(assigned, operator === '+=' ? scope.get(name)?.elements[0] : undefined)]
      : undefined;
    const setBy = spanOf(sharesStatement ? word : command);
    if (unexports) scope.set(name, { elements: elements ?? scope.get(name)?.elements ?? [] });
    else if (elements || exports) bind(session, name, elements, { scope: 'shell', setBy, sharesStatement }, exports);
  }
}

function unset({ args }: Command, { scope }: BashSession): void {
  const parsed = parseArguments(args);
  if (!hasOption(parsed, '-f')) for (const { value } of parsed.operands) scope.set(value, undefined);
}

function set({ args }: Command, { scope }: BashSession): void {
  scope.options = withOptions(scope.options, args);
  const endOfOptions = args.findIndex(({ value }) => value === '--');
  if (endOfOptions >= 0) scope.positional = args.slice(endOfOptions + 1).map((word) => stored(word));
}

function shift({ args: [count] }: Command, { scope, reader }: BashSession): void {
  reader.spend(scope.positional?.length ?? 0);
  scope.positional = /^\d+$/.test(count?.value ?? '1') ? scope.positional?.slice(Number(count?.value ?? 1)) : undefined;
}

function read(command: Command, session: BashSession): void {
  const parsed = parseArguments(command.args, { valued: '-a -d -i -n -N -p -t -u' });
  for (const { value: name } of [...parsed.operands, ...valuesOf(parsed, '-a')]) {
    bind(session, name, [UNKNOWN_VALUE], { scope: 'shell', setBy: spanOf(command) });
  }
}

function changeFolder({ program, args }: Command, { scope, reader }: BashSession): void {
  const [folder] = parseArguments(args).operands;
  if (!folder) scope.cwd = program === 'cd' ? reader.home : undefined;
  else scope.cwd = folder.value === '-' ? undefined : resolvePath('bash', folder.value, scope.cwd);
}

function jump(_: Command, { scope }: BashSession): void {
  scope.cwd = undefined;
}

function evaluate(command: Command, session: BashSession): void {
  const code = joinWords(command.args);
  if (code && !isKnown(code.value)) session.reader.flag('dynamic-invocation', command, true);
  runHere(code, session);
}

function source({ args, stdin }: Command, session: BashSession): void {
  const file = args[args[0]?.value === '--' ? 1 : 0];
  if (!file || file.value.startsWith('-')) return;
  const { written, sourcing, reader, scope } = session;
  const key = fileKey(file, session);
  if (sourcing.includes(key)) return;
  const own = file.value === '/dev/stdin' ? stdin : written.get(key);
  runHere(own ?? reader.load(file, scope.cwd), { ...session, sourcing: [...sourcing, key] });
}

function trap({ args }: Command, session: BashSession): void {
  const [code, signal] = parseArguments(args).operands;
  if (signal) session.scope.inSubshell(() => runHere(code, session));
}

/** The same for `./env.sh` and `env.sh`. */
export function fileKey({ value }: Word, { scope }: BashSession): string {
  return resolvePath('bash', value, scope.cwd)?.toLowerCase() ?? value.replace(/^\.\//, '');
}

function runHere(code: Word | undefined, session: BashSession): void {
  const { reader, scope } = session;
  if (code)
    reader.nested(() => reader.embed('bash', code, scope, (script) => session.walkText({ ...session, script })));
}
