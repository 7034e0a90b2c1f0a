// What may be stored or printed of a recorded command. Any word of one can be a secret, and no pattern knows them all,
// so an outline is built only from what identifies the call: programs, paths on a drive, and words from a fixed list.
import type { PathUse } from '../guard/paths/uses.ts';
import { readDrivePath } from '../paths/spellings.ts';
import type { Command, Shell, Span, Word } from '../shell/model.ts';
import { readCommands } from '../shell/read.ts';
import { NO_PATHCONV } from '../shell/variables.ts';

/** A command or its outline, and the place in it that a report is about. */
export interface Quotation {
  text: string;
  offset: number;
}

const LEFT_OUT = '…';

const COMMON_WORDS = new Set(
  `git npm pnpm yarn node python pip docker cargo dotnet make cmd bash sh pwsh powershell -c -e -m -p /c //c -Command
  add build checkout ci clean clone commit config exec fetch init install prune pull push remove reset run show start
  status test worktree ${NO_PATHCONV}=1`.split(/\s+/),
);

/** A path ends where an argument could go on to something else, as in `D:/x.db;Password=…`. */
const PATH_START = /^=?[\w./\\:$%~*\u0080-\uffff-]+/;

/** With no `findPaths` it has no paths, which spares a hook the guard's tables of programs. */
export function outlineOf(
  shell: Shell,
  { text, offset }: Quotation,
  findPaths: (commands: Command[]) => PathUse[] = () => [],
): Quotation {
  const { commands } = readCommands(shell, text);
  const paths = findPaths(commands)
    .filter(({ path, isRedirect, word }) => isRedirect || isOnAnyDrive(word.withBackslashes ?? path))
    .toSorted((left, right) => right.word.start - left.word.start);
  const outline = { text: '', offset: 0 };
  let end = 0;
  // What a launcher or a shell runs is only a guess at its arguments, so those count as arguments.
  for (const command of commands.toSorted((left, right) => left.start - right.start || right.end - left.end)) {
    if (command.start < end) continue;
    if (end > 0) outline.text += separatorIn(text.slice(end, command.start));
    if (command.start <= offset) outline.offset = outline.text.length;
    outline.text += commandOutline(command, paths);
    end = command.end;
  }
  outline.text ||= LEFT_OUT;
  return outline;
}

/** For a command that no shell read. Each argument keeps its place. */
export function outlineOfWords([program = '', ...args]: readonly string[]): string[] {
  return [program, ...args.map((arg) => (COMMON_WORDS.has(arg) ? arg : isOnAnyDrive(arg) ? pathIn(arg) : LEFT_OUT))];
}

/** Takes the paths that it shows off the end of `paths`. */
function commandOutline(command: Command, paths: PathUse[]): string {
  const { name, args, redirects, env } = command;
  function pathsIn({ start, end }: Span): string[] {
    const inside = paths.splice(paths.findLastIndex(({ word }) => word.start >= end) + 1).reverse();
    const shown = inside.filter(({ word }) => word.start >= start);
    return [...new Set(shown.map(({ path, word }) => pathIn(word.withBackslashes ?? path)))];
  }
  function argumentOutline(word: Word): string[] {
    const shown = pathsIn(word);
    if (COMMON_WORDS.has(word.text)) return [word.text];
    return shown.includes(word.withBackslashes ?? word.value) ? shown : [LEFT_OUT, ...shown];
  }
  const words = [...args, ...redirects]
    .toSorted((left, right) => left.start - right.start)
    .flatMap((part) =>
      'target' in part
        ? `${/^[\d&*]?>>?/.exec(part.text)?.[0] ?? '>'}${pathsIn(part)[0] ?? LEFT_OUT}`
        : argumentOutline(part),
    );
  return [env.get(NO_PATHCONV)?.scope === 'prefix' ? `${NO_PATHCONV}=1` : '', name.text && programOf(command), ...words]
    .filter((word, index, all) => word && (word !== LEFT_OUT || all[index - 1] !== LEFT_OUT))
    .join(' ');
}

function programOf({ name, program }: Command): string {
  const isPlain = (text: string): boolean => /^[\w./\\-]+$/.test(text);
  if (isPlain(name.text)) return name.text;
  return /[/\\]/.test(name.text) && isPlain(program) ? program : LEFT_OUT;
}

function separatorIn(gap: string): string {
  const [, operator] = /^\s*(&&|\|\|?)\s*$/.exec(gap) ?? [];
  return operator ? ` ${operator} ` : '; ';
}

function isOnAnyDrive(path: string): boolean {
  return readDrivePath(path) !== undefined || /^\/tmp(?:\/|$)/.test(path);
}

export function pathIn(text: string): string {
  const [start = ''] = PATH_START.exec(text) ?? [];
  return start === text ? text : start + LEFT_OUT;
}
