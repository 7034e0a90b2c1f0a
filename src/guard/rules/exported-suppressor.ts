import { startsPosixShell } from '../../shell/child-shells.ts';
import { conversionOf } from '../../shell/conversion.ts';
import { type Command, type Export, UNKNOWN, type Unread } from '../../shell/model.ts';
import { NO_PATHCONV, SUPPRESSORS } from '../../shell/variables.ts';
import { dropVariable, suppressFor } from '../corrections.ts';
import { allOf, type Correction, firstOf, replaceSpan } from '../edits.ts';
import { isMsysProgram, usageOf } from '../paths/programs.ts';
import type { PathUse } from '../paths/uses.ts';
import type { Analysis, Hit, Rule } from '../rule.ts';
import { lettersOf } from '../unreadable.ts';

export const exportedSuppressor: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: 'Path conversion turned off for a whole shell',
  check,
  riskInUnread: mentionsSuppressor,
};

function* check(analysis: Analysis): Iterable<Hit> {
  const { exports, commands } = analysis;
  for (const each of exports) yield* objectionTo(each, commands, true);
  const shells = commands.filter(startsPosixShell);
  const isAllSeen = shells.length > 0 && !hidesPath(analysis);
  for (const command of shells) {
    for (const [name, variable] of command.env) {
      const isPrefix = variable.scope === 'prefix';
      // The other rules have then judged each command of the script under that setting.
      if (isPrefix && command.isScriptRead && isAllSeen) continue;
      // Inside a file there is nowhere to move the prefix to, and dropping it would undo what was asked for.
      yield* objectionTo({ name, variable }, commands, !isPrefix || !runsFile(command));
    }
  }
}

function* objectionTo({ name, variable }: Export, commands: Command[], canNarrow: boolean): Iterable<Hit> {
  const isEmptyList = name !== NO_PATHCONV && variable.value === '';
  if (!variable.setBy || !SUPPRESSORS.includes(name) || isEmptyList) return;
  yield {
    span: variable.setBy,
    message:
      `${name} would turn path conversion off for everything that this shell runs, so a later /d/x would silently ` +
      `become \\d\\x on the current drive. Put ${NO_PATHCONV}=1 before only the command that needs it.`,
    correction: canNarrow ? (source) => narrowToPrefixes({ name, variable }, commands)(source) : undefined,
  };
}

function runsFile({ name, args }: Command): boolean {
  const words = [name, ...args.slice(0, 8)].map(({ value }) => value);
  return words.some((word) => /\.(?:ba)?sh$/.test(word)) && !words.some((word) => /^-[a-z]*c[a-z]*$/.test(word));
}

/** Whether a native program may be given a `/d/x` to write that the text does not show. */
function hidesPath({ paths, unread }: Analysis): boolean {
  const isHidden = ({ path, access, handling }: PathUse): boolean =>
    handling === 'suppressed' && access !== 'read' && path.startsWith(UNKNOWN);
  return unread.length > 0 || paths.some(isHidden);
}

function mentionsSuppressor(part: Unread, { commands }: Analysis): string | undefined {
  const letters = lettersOf(part);
  const hasUnread = SUPPRESSORS.some((name) => {
    const mentions = letters.toUpperCase().split(name).length - 1;
    // In `MSYS_NO_PATHCONV=1 "$tool"` the mention has been read, and is the safe prefix.
    const mayBeRead = mentions === 1 && (part.flag === 'dynamic-invocation' || part.flag === 'launcher');
    return mayBeRead ? !commands.some(({ env }) => env.get(name)?.scope === 'prefix') : mentions > 0;
  });
  return hasUnread ? 'it may turn path conversion off' : undefined;
}

/** Their arguments name paths inside a container or a device, which is what the export was for. */
const TAKES_FOREIGN_PATHS =
  /^(?:docker|docker-compose|podman|nerdctl|kubectl|oc|minikube|adb|wsl|plink|az|aws|gcloud|gh|cmd|openssl)$/;

/** What Git Bash is right to convert: a path on a drive or among its own folders, or a doubled `//c`. */
const NEEDS_CONVERSION = /^\/(?:\/|[a-z]\/|(?:tmp|dev|usr|mingw64)(?:\/|$))/i;

function needsSuppressor(command: Command): boolean {
  const { shell, program, args, env } = command;
  if (shell !== 'bash' || env.get(NO_PATHCONV)?.scope === 'prefix') return false;
  // A literal `a/b:.c` is left to mangled-argument, which cannot know what `$ref:.c` will be.
  if (program === 'git') return args.some(({ value }) => value.includes(`${UNKNOWN}:.`));
  const rewritten = args.flatMap(({ value }) => {
    const conversion = conversionOf(value);
    return conversion.kind === 'none' ? [] : value.slice(conversion.at);
  });
  if (TAKES_FOREIGN_PATHS.test(program)) return rewritten.some((path) => !path.startsWith('//'));
  if (isMsysProgram(command) || usageOf(program)?.operands === 'text') return false;
  // A switch such as `/F`, or text such as `/api/users`.
  return rewritten.some((path) => path.startsWith('/') && !NEEDS_CONVERSION.test(path));
}

function narrowToPrefixes({ name, variable }: Export, commands: Command[]): Correction {
  const covered = commands.filter(({ env }) => env.get(name)?.setBy === variable.setBy);
  const file = commands
    .flatMap(({ program, args }) => (program === 'source' || program === '.' ? args : []))
    .find(({ start }) => start === variable.setBy?.start);
  const drop = dropVariable(name, variable);
  return allOf([
    file ? firstOf(drop, replaceSpan(file, `<(grep -v ${name} ${file.text})`)) : drop,
    ...covered.filter(needsSuppressor).map(suppressFor),
  ]);
}
