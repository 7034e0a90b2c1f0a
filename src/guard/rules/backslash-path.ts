import { letterOf } from '../../paths/windows-path.ts';
import type { Word } from '../../shell/model.ts';
import type { GuardContext } from '../context.ts';
import { sourcesOf } from '../corrections.ts';
import { allOf, type Correction, insertBefore, replaceMatches } from '../edits.ts';
import { isWindowsProgram } from '../paths/foreign-arguments.ts';
import { actualPath, flattenedPath, type PathUse } from '../paths/uses.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';

export const backslashPath: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: 'A path whose backslashes Bash takes for escapes (a read only warns)',
  check,
  respellings: { bash: ['backslashes', 'closing-quote'] },
};

function* check(analysis: Analysis): Iterable<Hit> {
  const { paths, context } = analysis;
  const escaped = escapedQuote(analysis);
  // Past that quote Bash reads strings as code and code as strings, so other findings would only mislead.
  if (escaped) return yield escaped;
  // The correction respells every word of a command, which is a guess if one of them may be a pattern such as `a\.c`.
  const withPattern = new Set(
    paths.flatMap((use) => (use.word.withBackslashes && !typedPath(use, context) ? [use.command] : [])),
  );
  for (const use of paths) {
    const typed = typedPath(use, context);
    if (!typed) {
      if (use.access === 'write' && use.command?.shell === 'bash') yield* escapedDollar(use);
      continue;
    }
    yield {
      span: use.word,
      onlyWarns: use.access !== 'write',
      message:
        `Bash drops unquoted backslashes, so ${shown(typed)} would arrive as ${shown(use.path)}, ` +
        'a name in the current folder. Use forward slashes, or quote it.',
      correction: (source) => withSlashes(use, paths, context)(source),
      respelling:
        use.command && isPlainRead(use) && !withPattern.has(use.command)
          ? { kind: 'backslashes', of: use.command }
          : undefined,
    };
  }
}

function typedPath(use: PathUse, context: GuardContext): string | undefined {
  return flattenedPath(use) ?? flattenedRelativePath(use, context);
}

/** A class of a regular expression, as in `\d+` or `v\d{2}`. */
const PATTERN = /\\[dsw][+{]|^\\[dsw](?:[*?]|$)/i;

/**
 * Before punctuation, as in `a\:b` or `a\.txt`, a backslash is more likely an escape that was not needed.
 * `\dev\null` is nul-redirect's. An argument that is only read may be no path at all, unless the disk has it.
 */
function flattenedRelativePath(use: PathUse, { disk }: GuardContext): string | undefined {
  const { withBackslashes: typed = '' } = use.word;
  if (typed === '\\dev\\null' || PATTERN.test(typed) || !/(?<!\/)\\\w/.test(typed)) return undefined;
  if (use.access !== 'read' || isWindowsProgram(use.command?.program ?? '')) return typed;
  const exists = (path: string): boolean => disk.exists(actualPath({ ...use, path }) ?? '');
  return /^[\w.]/.test(typed) && exists(typed) && !exists(use.path) ? typed : undefined;
}

/** A write stays refused. In `\$` or an inner `\ ` the backslash may be meant, and to tar or rsync `C:/x` names a host. */
function isPlainRead({ access, word, command }: PathUse): boolean {
  const isPlain = /^[\w.-][\w:=.*+@~\\/\x80-\uffff-]*(?:\\ )?$/.test(word.text);
  return access === 'read' && isPlain && !/^(?:tar|rsync|scp)$/.test(command?.program ?? '');
}

/** Not the backslash that escapes a space or a bracket, which is meant. One before the last space ends a folder. */
const SEPARATOR = /\\\\?(?![\s()&'"])|\\(?= $)/g;

/** The command's other words lose their backslashes too, and the corrected command must not keep that fault. */
function withSlashes({ command }: PathUse, paths: readonly PathUse[], context: GuardContext): Correction {
  const flattened = paths.filter((use) => use.command === command && use.word.withBackslashes);
  return allOf(flattened.map((use) => keepingSeparators(use, typedPath(use, context) !== undefined)));
}

function keepingSeparators({ command, word, cwd }: PathUse, isPath: boolean): Correction {
  const program = command?.program ?? '';
  // cmd's own commands, and Windows' programs, take a slash for a switch. What may be no path must arrive as typed.
  if (!isPath || /^(?:dir|mklink)$/.test(program) || isWindowsProgram(program))
    return replaceMatches(sourcesOf(word), SEPARATOR, () => '\\\\');
  const slashes = replaceMatches(sourcesOf(word), SEPARATOR, () => '/');
  if (!word.text.startsWith('\\')) return slashes;
  // A leading slash would be Git Bash's own root, not the drive's.
  const start = word.text.startsWith('\\\\') ? '/' : cwd && `${letterOf(cwd)}:`;
  return start ? allOf([insertBefore(word, start), slashes]) : () => [];
}

/** `"C:\work\$name"`, in three parts. Each backslash up to the dollar stands alone, as a separator does. */
const DOLLAR_AS_NAME = /"([a-z]:|[\w$.{}-]{1,80})((?:\\[^"\\/$]{1,255}){0,40})\\\$([a-z_{(][^"\\/]{0,255})/i;

/** Names that really hold a dollar: a route's parameter, a nested Java class, Windows' own folders. */
const MEANT_DOLLAR = /[\w)][._-]\\\$|\.class\b|\$(?:recycle|windows|winreagent)/i;

function* escapedDollar({ word, path }: PathUse): Iterable<Hit> {
  if (!path.includes('$')) return;
  for (const source of sourcesOf(word)) {
    const [typed, start = '', folders, name = ''] = DOLLAR_AS_NAME.exec(source.text) ?? [];
    if (!typed || MEANT_DOLLAR.test(typed)) continue;
    const isWindowsPath = Boolean(folders) || /^\.\.?$|:$/.test(start);
    const isVariable = word.escapesVariable === true || (isWindowsPath && /^(?:\w+$|[{(])/.test(name));
    if (!isWindowsPath && !isVariable) continue;
    yield {
      span: word,
      onlyWarns: !(isWindowsPath && isVariable),
      message:
        `In double quotes a backslash escapes the $ after it, so this would write to ${shown(path)}, with that ` +
        'separator gone and nothing expanded. Use forward slashes.',
      correction: replaceMatches([source], /\\\\?(?=[^\s"`])/g, () => '/'),
    };
  }
}

/** `"C:\dir\"` before a space, a star or the end, where the author meant the string to close. */
const ENDS_IN_BACKSLASH = /"(?:[a-z]:|[\w$%.{}-]+(?=\\[^"]))(?:\\[^"\\\n]+){0,40}\\"(?=[\s;&|)*]|$)/gi;

function escapedQuote({ commands, unread, paths }: Analysis): Hit | undefined {
  const hasSyntaxError = unread.some(({ flag }) => flag === 'special-construct');
  for (const command of commands) {
    const { shell, text, name, args, redirects } = command;
    if (shell !== 'bash' || !text.includes('\\"')) continue;
    for (const word of [name, ...args, ...redirects.map(({ target }) => target)]) {
      const typed = word.text.includes('\\"') ? pathBeforeQuote(word) : undefined;
      // A string that goes on and closes properly, such as a message, has its quote escaped on purpose.
      const isBroken =
        typed && (!word.text.endsWith('"') || /(?<!\\)"/.test(word.text.slice(word.text.indexOf('"') + 1, -1)));
      if (!typed || !(isBroken || hasSyntaxError)) continue;
      const writes = paths.some(
        (use) => use.access === 'write' && (use.word.start === word.start || flattenedPath(use)),
      );
      // In single quotes or a here-document further on, the same characters would be another program's.
      const isOneLine = ![...commands, ...unread].some((each) => /['\n]/.test(each.text));
      return {
        span: word,
        onlyWarns: !writes,
        message:
          `In ${shown(typed)} the last backslash escapes the closing quote, so the string runs on into what ` +
          'follows. Leave out the backslash before the quote.',
        correction: (source) => {
          const rest = { start: word.start, end: source.length, text: source.slice(word.start) };
          return replaceMatches(
            [rest],
            ENDS_IN_BACKSLASH,
            (path) => path,
          )(source).map((edit) => {
            const needsSeparator = /^"\w:\\"$/.test(edit.text) || source[edit.end] === '*';
            return { start: edit.end - 2, end: edit.end - 1, text: needsSeparator ? '/' : '' };
          });
        },
        respelling: !writes && isOneLine ? { kind: 'closing-quote', of: command } : undefined,
      };
    }
  }
  return undefined;
}

function pathBeforeQuote({ text }: Word): string | undefined {
  const [first] = text.matchAll(ENDS_IN_BACKSLASH);
  return first?.index === text.search(/["']/) ? first[0] : undefined;
}
