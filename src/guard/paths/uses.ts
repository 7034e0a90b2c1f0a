// Which paths a tool call uses, how each reaches its program, and where it ends up.
import { isMountPrefix, posixDrivePrefix } from '../../paths/phantom.ts';
import { readDrivePath } from '../../paths/spellings.ts';
import type { WindowsPath } from '../../paths/windows-path.ts';
import { conversionOf, suppressorOf } from '../../shell/conversion.ts';
import { type Command, type Span, UNKNOWN, type Word } from '../../shell/model.ts';
import { NO_PATHCONV, pathVariables } from '../../shell/variables.ts';
import { resolvePath } from '../../shell/words.ts';
import { type Access, type Uncertainty, pathArguments } from './arguments.ts';
import { isCmdlet } from './cmdlet-arguments.ts';
import { inlineCode, pathLiterals } from './inline-code.ts';
import { isMsysProgram, usageOf } from './programs.ts';

/** How a path that starts with `/` fares. Only the first two read `/d/x` as `D:\x`. */
export type Handling =
  | 'understood' // by Bash or another MSYS program
  | 'converted'
  | 'suppressed'
  | 'left-alone' // it holds a character that stops Git Bash
  | 'windows-shell'
  | 'inline-code'
  | 'file-tool';

export interface PathUse {
  /** As the shell passes it on, before any conversion. It may hold UNKNOWN. */
  path: string;
  access: Access;
  handling: Handling;
  /** The folder that a relative or unconverted path is resolved against. */
  cwd: WindowsPath | undefined;
  /** The argument, redirect target or inline code that holds it. */
  word: Word;
  /** Its own place in a here-document, which may be many lines down. */
  span?: Span | undefined;
  /** Undefined for a file tool. */
  command?: Command;
  isRedirect?: boolean;
  /** The variable that stopped the conversion. */
  suppressor?: string | undefined;
  /** The environment variable that holds it, if it is no argument. */
  variable?: string;
  uncertainty?: Uncertainty | undefined;
}

/** Every argument and redirect that could be a path, relative ones too. Messages, patterns and remote paths are not. */
export function pathUses(commands: readonly Command[]): PathUse[] {
  const all: PathUse[] = [];
  const finders = [flattenedUses, redirectUses, argumentUses, codeUses, variableUses];
  for (const command of commands) for (const find of finders) for (const use of find(command)) all.push(use);
  return all;
}

export function fileToolUse(path: string, cwd: WindowsPath | undefined): PathUse {
  const word = { start: 0, end: path.length, text: path, value: path };
  return { path, access: 'write', handling: 'file-tool', cwd, word };
}

/** A program's own path, a volume, and the words that cmd or PowerShell will read again matter only where Bash flattens them. */
function flattenedUses(command: Command): PathUse[] {
  const { program, name, args, cwd } = command;
  return [name, ...(['cmd', 'pwsh', 'powershell', 'docker', 'podman'].includes(program) ? args : [])]
    .filter(({ withBackslashes }) => withBackslashes)
    .map((word) => ({ path: word.value, access: 'read', handling: 'understood', cwd, word, command }));
}

function redirectUses(command: Command): PathUse[] {
  const { cwd, shell } = command;
  const handling = shell === 'bash' ? 'understood' : 'windows-shell';
  return command.redirects.map(({ target: word }) => {
    return { path: word.value, access: 'write', handling, cwd, word, command, isRedirect: true };
  });
}

function argumentUses(command: Command): PathUse[] {
  if (command.args.length === 0) return [];
  const code = inlineCode(command)?.word;
  return pathArguments(command)
    .filter(({ word }) => word.value !== code?.value)
    .map(({ word, argument, access, cwd, uncertainty }) => {
      const handling = handlingOf(argument, command);
      const suppressor = handling === 'suppressed' ? suppressorOf(argument, command.env) : undefined;
      return { path: word.value, access, handling, cwd, word, command, suppressor, uncertainty };
    });
}

function handlingOf(argument: string, command: Command): Handling {
  if (isMsysProgram(command)) return 'understood';
  if (command.shell !== 'bash') return 'windows-shell';
  if (suppressorOf(argument, command.env)) return 'suppressed';
  return conversionOf(argument).kind === 'none' ? 'left-alone' : 'converted';
}

function codeUses(command: Command): PathUse[] {
  const code = inlineCode(command);
  if (!code) return [];
  const { isArgument } = code;
  // What Bash did to the code's backslashes is no fact about each path in it.
  const word = { ...code.word, withBackslashes: undefined };
  const conversion = isArgument && handlingOf(word.value, command) === 'converted' && conversionOf(word.value);
  const convertedAt = conversion && conversion.kind === 'path' ? conversion.at : undefined;
  const testsSystem = /sys\.platform|os\.name|process\.platform|platform\.system/.test(word.value);
  return pathLiterals(code).map(({ path, offset, access = 'read', isDeletedWhole }) => {
    const handling = offset === convertedAt ? 'converted' : 'inline-code';
    const isGuessed =
      access === 'write' ? testsSystem || code.language === 'perl' : access === 'remove' && !isDeletedWhole;
    const start = word.start + offset;
    const isSpelledOut = word.end - word.start === word.text.length && word.text.startsWith(path, offset);
    const span = isSpelledOut ? { start, end: start + path.length, text: path } : undefined;
    return {
      path,
      access,
      handling,
      cwd: command.cwd,
      word,
      span,
      command,
      uncertainty: isGuessed ? 'guessed' : undefined,
    };
  });
}

/** MSYS_NO_PATHCONV leaves the environment unconverted too, and the other shells never convert it. */
function variableUses(command: Command): PathUse[] {
  const { shell, program, env, cwd } = command;
  if (env.size === 0 || (shell === 'bash' && !env.has(NO_PATHCONV))) return [];
  if (!program || isMsysProgram(command) || isCmdlet(command)) return [];
  const takesText = usageOf(program)?.operands === 'text';
  return pathVariables(env).flatMap(([variable, { value, scope, setBy }]) => {
    // One that is set for a whole script may be only for the script's own use.
    const isForProgram = scope === 'prefix' || (!takesText && /(?:FILE|PATH|DIR|HOME|CONFIG|CACHE)$/.test(variable));
    if (!setBy || !isForProgram) return [];
    const handling = shell === 'bash' ? 'suppressed' : 'windows-shell';
    const word = { ...setBy, value };
    return { path: value, access: 'read', handling, cwd, word, command, suppressor: NO_PATHCONV, variable };
  });
}

export function staysUnconverted({ handling }: PathUse): boolean {
  return handling !== 'understood' && handling !== 'converted';
}

/** `D:\x` for `/d/x` and its other spellings. Each unknown piece is shown as `*`. */
export function intendedPath(use: PathUse): WindowsPath | undefined {
  const prefix = posixDrivePrefix(use.path);
  return prefix && readDrivePath(`/${use.path.slice(prefix.length - 1).replaceAll(UNKNOWN, '*')}`)?.path;
}

/** Where the path really leads: `C:\d\x` for an unconverted `/d/x` used on `C:`. Each unknown piece is shown as `*`. */
export function actualPath(use: PathUse, cwd = use.cwd): WindowsPath | undefined {
  if (use.path.startsWith(UNKNOWN) || isNoFile(use)) return undefined;
  return resolvePath(staysUnconverted(use) ? 'cmd' : 'bash', use.path.replaceAll(UNKNOWN, '*'), cwd);
}

/** Standard output, Windows' null device, or `host:path`. */
function isNoFile({ path, handling }: PathUse): boolean {
  return /^(?:-$|[\w.@-]{2,}:)/.test(path) || (handling !== 'understood' && path.toLowerCase() === 'nul');
}

/** The `C:\Users\x` that was typed, if Bash dropped its backslashes and passed on `C:Usersx`. */
export function flattenedPath({ word }: PathUse): string | undefined {
  return word.withBackslashes ? /(?:^|=|^-\w)([a-zA-Z]:\\.*)$/s.exec(word.withBackslashes)?.[1] : undefined;
}

/** Bash knows no `nul` device, so it makes a file of that name. */
export function makesNulFile({ isRedirect, handling, path }: PathUse): boolean {
  return Boolean(isRedirect) && handling === 'understood' && /^(?!\/dev\/)(?:.*\/)?nul[:.]?$/i.test(path);
}

/** Why a path stays unconverted, as a clause. */
export function whyUnconverted({ path, handling, command, suppressor = '' }: PathUse): string {
  if (path.startsWith('\\')) return 'a leading backslash means the current drive';
  const spelling = !posixDrivePrefix(path)
    ? 'POSIX'
    : isMountPrefix(path.split('/', 2)[1] ?? '')
      ? 'WSL or Cygwin'
      : 'Git Bash';
  if (handling === 'file-tool') return `file tools do not convert ${spelling} paths`;
  if (handling === 'inline-code' && command?.program === 'perl')
    return "only Git Bash's own perl understands such a path, and this may be another";
  if (handling === 'inline-code') return 'Git Bash does not convert a path inside code';
  if (handling === 'left-alone')
    return "Git Bash does not convert an argument that holds a character such as ' * ? [ or ;";
  if (handling === 'windows-shell')
    return `${command?.shell === 'cmd' ? 'cmd' : 'PowerShell'} does not convert ${spelling} paths`;
  const how = { inherited: 'inherited', shell: 'exported', prefix: 'set for this command' };
  return `${suppressor} is ${how[command?.env.get(suppressor)?.scope ?? 'inherited']}`;
}
