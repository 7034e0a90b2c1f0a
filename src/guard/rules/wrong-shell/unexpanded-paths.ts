// A path that starts with what its shell does not expand: `%TEMP%`, `$env:TEMP`, a quoted `~`.
import { sameName } from '../../../paths/windows-path.ts';
import { type Dialect, isKnown } from '../../../shell/model.ts';
import type { GuardContext } from '../../context.ts';
import { type Correction, replaceSpan } from '../../edits.ts';
import { isCmdlet } from '../../paths/cmdlet-arguments.ts';
import type { PathUse } from '../../paths/uses.ts';
import { type Analysis, type Hit, shown } from '../../rule.ts';

const UNEXPANDED = /^(?:%([a-z_]\w+(?:\(x86\))?)%|\$\{?env:(\w+(?:\(x86\))?)\}?|\$\{?HOME\}?|~)(?=[/\\]|$)/i;
const CHANGES_FOLDER = new Set(['cd', 'pushd', 'set-location', 'push-location']);

export function* unexpandedPaths({ paths, context, isShellGuessed }: Analysis): Iterable<Hit> {
  for (const use of paths) {
    const isWritten = use.access === 'write';
    const typed = use.command ? asTyped(use) : withoutResolvedFolder(use);
    if (!isWritten && !CHANGES_FOLDER.has(use.command?.program ?? '') && !readsVariable(use, typed)) continue;
    const match = /^[%$~]/.test(typed) && UNEXPANDED.exec(typed);
    if (!match || (match[0] === '~' && expandsTilde(use))) continue;
    const [start, percentName, envName] = match;
    const name = percentName ?? envName;
    const [toPlace, byName] = isWritten ? ['written to', 'written'] : ['looked for at', 'looked for'];
    const lands = use.path.startsWith('\0')
      ? `Bash reads the $env of ${shown(start)} as an empty variable, so ${shown(typed)} would be ${toPlace} ${shown(use.path.slice(1))}`
      : `Nothing expands ${shown(start)} here, so ${shown(typed)} would be ${byName} under that very name`;
    // Where the shell is a guess, one shell's variable would be a name to another.
    const shell = use.handling === 'inline-code' || isShellGuessed ? undefined : use.command?.shell;
    // No variable of Bash's can be named ProgramFiles(x86).
    const hasNoSpelling = shell === 'bash' && name?.includes('(');
    const advice =
      shell && !hasNoSpelling ? `Start it with ${shown(spelledIn(shell, name, ''))}.` : 'Spell the folder out.';
    yield {
      span: use.span ?? use.word,
      onlyWarns: !isWritten || mayExpandItself(use),
      message: `${lands} in the current folder. ${advice}`,
      correction: hasNoSpelling ? undefined : respell(use, name, start, typed.slice(start.length), context),
    };
  }
}

/** Only where the program is known to take a path, and to expand nothing itself. We print no delete. */
function readsVariable(use: PathUse, typed: string): boolean {
  const { command, handling, uncertainty } = use;
  if (
    !command ||
    !/^(?:%\w+%|\$env:\w+)[/\\]/.test(typed.toLowerCase()) ||
    /^(?:rm|rmdir|remove-item)$/.test(command.program)
  )
    return false;
  return isCmdlet(command)
    ? !uncertainty
    : handling === 'understood' && /^(?:cat|ls|head|tail|wc|stat|du|cp|mv|find|grep|diff)$/.test(command.program);
}

const WINDOWS_FOLDER = /^(?:%|\$env:)(?:USERPROFILE|(?:LOCAL)?APPDATA|TE?MP|PROGRAMDATA|HOMEPATH)\b|^\$\{?HOME\b/i;

/** An agent may put its own folder before `%USERPROFILE%\x`, which it takes for a relative path. */
function withoutResolvedFolder({ path, cwd }: PathUse): string {
  const rest =
    cwd && sameName(path.slice(0, cwd.length).replaceAll('/', '\\'), cwd)
      ? path.slice(cwd.length).replace(/^[/\\]/, '')
      : '';
  return WINDOWS_FOLDER.test(rest) ? rest : path;
}

function asTyped({ path, word }: PathUse): string {
  const typed = word.withBackslashes ? word.withBackslashes.slice(word.withBackslashes.indexOf(path.charAt(0))) : path;
  return word.unset?.[0] === 'env' && typed.startsWith('\0:') ? `$env${typed.slice(1)}` : typed;
}

/** PowerShell's own commands do, quoted or not, and so do some agents' file tools. */
function expandsTilde({ command, isRedirect }: PathUse): boolean {
  return !command || (command.shell === 'powershell' && (isRedirect === true || isCmdlet(command)));
}

/** A native program may, or the batch file that starts it; and PowerShell 7.6 expands `~` for one. */
function mayExpandItself({ command, handling, isRedirect, path }: PathUse): boolean {
  if (!command || isRedirect || handling === 'understood' || path.startsWith('\0') || isCmdlet(command)) return false;
  if (command.shell === 'powershell' && path.startsWith('~')) return true;
  return !/^(?:git|mkdir|md|copy|move|xcopy|robocopy)$/.test(command.program);
}

/** `name` is undefined for the home folder. */
function respell(
  use: PathUse,
  name: string | undefined,
  start: string,
  rest: string,
  context: GuardContext,
): Correction | undefined {
  const { word, command, handling } = use;
  if (!command) {
    const folder = name ? context.env[name.toUpperCase()] : context.home;
    return folder ? replaceSpan(word, (folder + rest).replaceAll('/', '\\')) : undefined;
  }
  if (handling === 'inline-code') return undefined;
  if (!isKnown(rest)) {
    // The rest stays as typed, which takes double quotes around it.
    const opening = spelledIn(command.shell, name, '').replace(/"$/, '');
    const isQuoted = opening.startsWith('"') && word.text.startsWith(`"${start}/`);
    return isQuoted ? replaceSpan(word, opening + word.text.slice(start.length + 1)) : undefined;
  }
  // What stands before the path in `--out=…` stays.
  const [, option] = /^(-[\w-]+=)?["']?[%$~]/.exec(word.text) ?? [undefined, null];
  if (option === null || /["$`!]/.test(rest)) return undefined;
  return replaceSpan(word, (option ?? '') + spelledIn(command.shell, name, rest));
}

function spelledIn(shell: Dialect, name: string | undefined, rest: string): string {
  if (shell === 'cmd') return `%${name ?? 'USERPROFILE'}%${rest.replaceAll('/', '\\')}`.replace(/^.* .*$/, '"$&"');
  if (name?.toUpperCase() === 'CD') return `"$PWD${shell === 'bash' ? rest.replaceAll('\\', '/') : rest}"`;
  if (shell === 'powershell' && name?.includes('(')) return `"\${env:${name}}${rest}"`;
  if (shell === 'powershell') return `"${name ? `$env:${name}` : '$HOME'}${rest}"`;
  // Bash minds the case of a name, and Windows has all of its own but one in capitals.
  const variable = name?.toUpperCase().replace('PROGRAMDATA', 'ProgramData') ?? 'HOME';
  return `"$${variable}${rest.replaceAll('\\', '/')}"`;
}
