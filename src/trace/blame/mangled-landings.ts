// The ways in which a call makes a mangled name in its own folder. They follow the shells, and know no kind of litter.
import { isCmdlet } from '../../guard/paths/cmdlet-arguments.ts';
import { inlineCode } from '../../guard/paths/inline-code.ts';
import { isMsysProgram } from '../../guard/paths/programs.ts';
import { actualPath, flattenedPath, makesNulFile, type PathUse } from '../../guard/paths/uses.ts';
import type { Analysis } from '../../guard/rule.ts';
import { DRIVE_LETTERS, type WindowsPath } from '../../paths/windows-path.ts';
import { conversionOf, suppressorOf } from '../../shell/conversion.ts';
import type { Command, Span } from '../../shell/model.ts';
import { resolvePath } from '../../shell/words.ts';
import { isDevice, type Landing } from './landings.ts';

/** What MSYS stores in a name in place of `:` and `\`. */
const [COLON, BACKSLASH] = ['\uf03a', '\uf05c'];
const UNEXPANDED = String.raw`(?:~|%[\w()]+%|\$(?:env:)?\w+)`;
const STARTS_UNEXPANDED = new RegExp(String.raw`^${UNEXPANDED}(?:[/\\]|$)`, 'i');
const QUOTED_UNEXPANDED = new RegExp(
  String.raw`(?<!expand\w+\(r?)['"](${UNEXPANDED}[/\\][^'"]*)['"](?!\)\.expand)`,
  'gi',
);

export function mangledLandings({ paths, commands }: Analysis, isInProject: boolean): Landing[] {
  // The one way that also makes litter at a drive's root.
  if (!isInProject) return commands.flatMap(hooksPaths);
  const hasPlainSh = commands.some(({ program }) => program === 'sh' || program === 'dash');
  return [
    ...paths.flatMap((use) =>
      [nulFile, droppedBackslashes, takenAsRelative, unexpandedArgument, inUnknownFolder].flatMap((way) => way(use)),
    ),
    ...commands.flatMap((command) => [pathLists, unexpandedInCode, hooksPaths].flatMap((way) => way(command))),
    ...commands.flatMap((command) => literalFolders(command, hasPlainSh)),
  ];
}

function landing(span: Span, cwd: WindowsPath | undefined, path: string, reason: string): Landing {
  return {
    span,
    cwd,
    reason,
    evidence: 'unconverted',
    isWrite: true,
    from: (folder) => resolvePath('bash', path, folder),
  };
}

/** What becomes of the colon in `C:Usersme` depends on the program. */
function droppedBackslashes(use: PathUse): Landing[] {
  const [, letter = '', rest] = (flattenedPath(use) && /([a-z]):(.+)$/i.exec(use.path)) || [];
  if (!rest) return [];
  return ['', letter, letter + COLON, `${letter}:`].map((start) => ({
    ...landing(use.word, use.cwd, `./${start}${rest}`, 'Bash drops unquoted backslashes'),
    isWrite: use.access === 'write',
  }));
}

function takenAsRelative({ word, cwd, path, access, command }: PathUse): Landing[] {
  if ((command && command.shell !== 'bash') || !/^(?:[a-z]:[/\\]|\\\\)/i.test(path)) return [];
  const stored = path.replace(':', COLON);
  return [path, stored, stored.replaceAll('\\', BACKSLASH)].map((name) => ({
    ...landing(word, cwd, `./${name}`, 'an MSYS or Linux program may have taken this Windows path for a relative one'),
    evidence: 'possible',
    isWrite: access === 'write',
  }));
}

/** `./data:/app` arrives as `.\data;C:\Program Files\Git\app`, and the program cuts it at the colon. */
function pathLists(command: Command): Landing[] {
  const { shell, args, env, cwd } = command;
  if (shell !== 'bash' || isMsysProgram(command)) return [];
  return args.flatMap((word) => {
    const conversion = conversionOf(word.value);
    if (conversion.kind !== 'list' || suppressorOf(word.value, env)) return [];
    const [source] = word.value.slice(conversion.at).split(':');
    const reason = 'Git Bash rewrote the argument as a list of paths';
    return DRIVE_LETTERS.map((letter) => landing(word, cwd, `${source};${letter}`, reason));
  });
}

function unexpandedArgument({ word, cwd, path, access, command, isRedirect, handling }: PathUse): Landing[] {
  // Code may expand it itself, which `unexpandedInCode` allows for.
  if (handling === 'inline-code') return [];
  // PowerShell's own commands expand ~ themselves, quoted or not.
  const expandsTilde = command?.shell === 'powershell' && (isRedirect || isCmdlet(command));
  if (!STARTS_UNEXPANDED.test(path) || (expandsTilde && path.startsWith('~'))) return [];
  return [{ ...unexpanded(word, cwd, path), isWrite: access === 'write' }];
}

function unexpandedInCode(command: Command): Landing[] {
  const word = inlineCode(command)?.word;
  if (!word) return [];
  return [...word.value.matchAll(QUOTED_UNEXPANDED)].map(([, path = '']) => ({
    ...unexpanded(word, command.cwd, path),
    isWrite: false,
  }));
}

function unexpanded(span: Span, cwd: WindowsPath | undefined, path: string): Landing {
  const [name] = path.split(/[/\\]/);
  return landing(span, cwd, `./${path.replace(':', COLON)}`, `${name} reached the program unexpanded`);
}

function hooksPaths({ program, args, cwd }: Command): Landing[] {
  const setting = args.find(({ value }, index) =>
    /^core\.hookspath[= ]\/dev\/null\b/i.test(`${value} ${args[index + 1]?.value}`),
  );
  if (program !== 'git' || !setting) return [];
  const reason = 'git-lfs takes a core.hooksPath of /dev/null for a folder, and installs its hooks there';
  return [landing(setting, cwd, 'dev/null', reason)];
}

/** cmd's mkdir knows no options, and neither it nor a plain sh expands braces. */
function literalFolders({ shell, program, args, cwd }: Command, hasPlainSh: boolean): Landing[] {
  if (program !== 'mkdir' && program !== 'md') return [];
  if (shell === 'cmd') {
    return args
      .filter(({ value }) => /^-|\{/.test(value))
      .map((word) => landing(word, cwd, `./${word.value}`, `cmd's mkdir takes ${word.value} for a name`));
  }
  return args
    .filter(({ text }) => hasPlainSh && text.includes('{'))
    .map((word) => ({ ...landing(word, cwd, `./${word.text}`, 'sh need not expand braces'), evidence: 'possible' }));
}

function nulFile(use: PathUse): Landing[] {
  return makesNulFile(use) ? [landing(use.word, use.cwd, use.path, 'Bash has no nul device')] : [];
}

/** Shell history records no folder, so a relative path is tried in each finding's. */
function inUnknownFolder(use: PathUse): Landing[] {
  if (use.cwd || use.access !== 'write' || isDevice(use) || actualPath(use)) return [];
  const { word: span, cwd } = use;
  const reason = 'the command writes to this name';
  return [{ span, cwd, reason, evidence: 'possible', isWrite: true, from: (folder) => actualPath(use, folder) }];
}
