// Finds the script that a child shell is given, and hands it to that shell's reader.
import { withOptions } from './bash/options.ts';
import { received } from './conversion.ts';
import { type Command, type Dialect, isKnown, type Reader, type Startup, type Word } from './model.ts';
import { hasOption, parseArguments } from './options.ts';
import { NO_PATHCONV, pathVariables, SUPPRESSORS, withVariable } from './variables.ts';
import { joinWords } from './words.ts';

const POSIX_SHELLS = new Set(['bash', 'sh', 'dash', 'zsh', 'ksh', 'git-bash']);

/** Whether it starts an MSYS shell, by name or through a script's first line. */
export function startsPosixShell({ program }: Command): boolean {
  return POSIX_SHELLS.has(program) || /\.(?:ba)?sh$/.test(program);
}

export function followShell(command: Command, reader: Reader): void {
  const { program } = command;
  if (POSIX_SHELLS.has(program)) followPosixShell(command, reader);
  else if (program === 'pwsh' || program === 'powershell') followPowerShell(command, reader);
  else if (program === 'cmd') followCmd(command, reader);
  else if (startsPosixShell(command)) followScript(command, [command.name, ...command.args], reader);
}

/** A script file is opened only when a prefix turns conversion off for it, to see whether that does any harm. */
function followScript(command: Command, args: readonly Word[], reader: Reader): void {
  const [file] = args;
  const isPrefixed = SUPPRESSORS.some((name) => command.env.get(name)?.scope === 'prefix');
  const code = file && isPrefixed && !command.isNested ? reader.load(file, command.cwd) : undefined;
  if (!code) return;
  command.isScriptRead = true;
  readCode('bash', code, command, reader, { args });
}

function followPosixShell(command: Command, reader: Reader): void {
  // `+e` is an option as much as `-e` is.
  const args = command.args.map((word) =>
    /^\+[a-zA-Z]+$/.test(word.value) ? { ...word, value: `-${word.value.slice(1)}` } : word,
  );
  const parsed = parseArguments(args, { valued: '-o -O --rcfile --init-file', stopAtOperand: true });
  const [first, ...rest] = parsed.operands;
  if (hasOption(parsed, '-n')) return;
  const options = withOptions({}, command.args.slice(0, args.length - parsed.operands.length));
  if (hasOption(parsed, '-c')) {
    readCode('bash', first, command, reader, { options, args: rest });
  } else if (first && hasOption(parsed, '-s')) {
    readCode('bash', command.stdin, command, reader, { options, args: [command.name, ...parsed.operands] });
  } else if (!first || first.value === '-') {
    readCode('bash', command.stdin, command, reader, { options });
  } else {
    followScript(command, parsed.operands, reader);
  }
}

const POWERSHELL_VALUED =
  /^(?:ex\w*|ep|w|wd|wi\w*|wo\w*|o|of|ou\w*|if|inp\w*|config\w*|cus\w*|settings\w*|psc\w*|v|version)$/;

function followPowerShell(command: Command, reader: Reader): void {
  const args = argumentsAsReceived(command);
  const readFrom = (index: number): void => {
    const code = joinWords(args.slice(index));
    readCode('powershell', !code || code.value === '-' ? command.stdin : code, command, reader);
  };
  for (let index = 0; index < args.length; index++) {
    const name = /^(?:--?|\/)(\w+)$/.exec(args[index]?.value ?? '')?.[1]?.toLowerCase();
    // A bare operand is a command to Windows PowerShell, but a file to pwsh.
    if (!name) return command.program === 'powershell' || args[index]?.value === '-' ? readFrom(index) : undefined;
    if ('command'.startsWith(name)) return readFrom(index + 1);
    if (name === 'commandwithargs' || name === 'cwa') return readCode('powershell', args[index + 1], command, reader);
    if ('encodedcommand'.startsWith(name) || name === 'ec') {
      return readCode('powershell', decoded(args[index + 1]), command, reader);
    }
    if ('file'.startsWith(name)) return args[index + 1]?.value === '-' ? readFrom(index + 1) : undefined;
    if (POWERSHELL_VALUED.test(name)) index++;
  }
  readFrom(args.length);
}

function decoded(word: Word | undefined): Word | undefined {
  return word && isKnown(word.value) ? { ...word, value: Buffer.from(word.value, 'base64').toString('utf16le') } : word;
}

/** Where the `/c` or `/k` is among cmd's arguments, or -1. */
export function cmdSwitchIndex({ args }: Command): number {
  return args.findIndex(({ value }) => /^\/?(?:\/[dqs]){0,3}\/[ck]$/i.test(value));
}

function followCmd(command: Command, reader: Reader): void {
  const switchAt = cmdSwitchIndex(command);
  if (switchAt < 0) return readCode('cmd', command.stdin, command, reader);
  const words = argumentsAsReceived(command).slice(switchAt + 1);
  // cmd takes the quotes off a first word with spaces, unless it is the path of a program.
  const keepsQuotes = (value: string, index: number): boolean =>
    /\s/.test(value) && (index > 0 || (words.length > 1 && /^\S*[:/\\]/.test(value)));
  const requoted = words.map((word, index) =>
    keepsQuotes(word.value, index) ? { ...word, value: `"${word.value}"` } : word,
  );
  readCode('cmd', joinWords(requoted), command, reader);
}

/** PowerShell and cmd are native programs, so Git Bash converts their arguments like any other's. */
function argumentsAsReceived({ shell, args, env }: Command): readonly Word[] {
  return shell === 'bash' ? args.map((word) => ({ ...word, value: received(word.value, env) })) : args;
}

function readCode(shell: Dialect, code: Word | undefined, parent: Command, reader: Reader, startup?: Startup): void {
  if (!code) return;
  // A computed piece can hold a `;` and any command after it.
  if (!isKnown(code.value)) reader.flag('launcher', parent, true);
  let { env } = parent;
  // Git Bash converts the paths in the environment of a native shell, as it does its arguments.
  if (parent.shell === 'bash' && shell !== 'bash' && !env.has(NO_PATHCONV)) {
    for (const [name] of pathVariables(env)) env = withVariable(env, name, undefined);
  }
  reader.read(shell, code, { env, cwd: parent.cwd }, startup);
}
