// Corrections that several rules share.
import type { Command, Span, Variable, Word } from '../shell/model.ts';
import type { Option } from '../shell/options.ts';
import { BASH_START_FILES, NO_PATHCONV, SUPPRESSORS } from '../shell/variables.ts';
import type { GuardContext } from './context.ts';
import {
  allOf,
  type Correction,
  escapeRegExp,
  find,
  insertBefore,
  removeWord,
  replaceMatches,
  replaceSpan,
} from './edits.ts';

/** Everywhere that a word's value may have been typed. */
export function sourcesOf(word: Word): Span[] {
  return [word, ...(word.origins ?? [])];
}

/** An option, `${name:-`, a quote or a separator; but not the `C:` of `C:/d`. */
const BEFORE_PATH = /(?<=^|^-\w|:-|[\s"'`=(,:>\u2018-\u201e])(?<!\b[a-zA-Z]:)/;

/** Replaces the start of a path where it was typed: in the word, or in an assignment that the word expands. */
export function replacePathStart(word: Word, start: string, replacement: string): Correction {
  const spelled = escapeRegExp(start).replace(/(?:\\\\)+/g, '\\\\+');
  const pattern = new RegExp(`${BEFORE_PATH.source}${spelled}(?![\\w.-])`, 'g');
  return replaceMatches(sourcesOf(word), pattern, () => replacement);
}

const POSIX_PATH_SOURCES = /\$(?:PWD|HOME)\b|\$\{(?:PWD|HOME)\}|\$\((?:pwd|mktemp[^()]*)\)|(?<=^|=)~(?=\/)/g;

/** For a path that Bash itself supplies in its own spelling. */
export function convertWithCygpath(word: Word): Correction {
  return replaceMatches(sourcesOf(word), POSIX_PATH_SOURCES, (source) =>
    source === '~' ? '"$(cygpath -m ~)"' : `$(cygpath -m "${source}")`,
  );
}

export function suppressFor(command: Command): Correction {
  return insertBefore(command, `${NO_PATHCONV}=1 `);
}

/** If a start-up file turns conversion off, a `/c` is right as it is, and doubling its slash would break it. */
export function mayStartUnconverted({ disk, env, home, cwd }: GuardContext): boolean {
  const own = home ? BASH_START_FILES.map((name) => `${home}\\${name}`) : [];
  const shared = ['profile', 'bash.bashrc'].map((name) => `C:/Program Files/Git/etc/${name}`);
  return [...own, ...shared, ...(env.BASH_ENV ? [env.BASH_ENV] : [])].some((path) => {
    const text = disk.readScript(path, cwd);
    return SUPPRESSORS.some((name) => text?.includes(name));
  });
}

/** In the syntax of the statement that set it. */
function unsetStatement(name: string, setter: string): string {
  if (/^set /i.test(setter)) return `set "${name}="`;
  return /env:|environment/i.test(setter) ? `$env:${name} = $null` : `unset ${name}`;
}

const SEPARATOR_BEFORE_COMMAND = /^[ \t]*(?:&&|;|\n)\s*(?!(?:fi|done|else|elif|esac|then|do)\b)(?=[\w$./(])/;

/** Deletes what sets a variable. Where the syntax needs a statement in that place, it unsets the variable instead. */
export function dropVariable(name: string, { scope, setBy, sharesStatement }: Variable): Correction {
  return (source) => {
    const found = setBy && find(source, setBy);
    if (!found) return [];
    if (scope === 'prefix' || sharesStatement) return removeWord(found)(source);
    const [separator] = SEPARATOR_BEFORE_COMMAND.exec(source.slice(found.end)) ?? [];
    const isConditional = /(?:&&|\|\|?)$/.test(source.slice(0, found.start).trimEnd());
    const canVanish = separator && (!isConditional || separator.includes('&&'));
    const { start, end, text } = found;
    return [
      canVanish ? { start, end: end + separator.length, text: '' } : { start, end, text: unsetStatement(name, text) },
    ];
  };
}

/** Takes one letter out of a group such as `-nm`, or else the option's own words. */
export function dropOption({ name, word, value }: Option): Correction {
  const isGrouped = !name.startsWith('--') && word.value !== name && !value;
  if (isGrouped) return replaceSpan(word, word.text.replace(name.charAt(1), ''));
  return allOf([word, ...(value ? [value] : [])].map(removeWord));
}
