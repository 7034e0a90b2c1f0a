// PowerShell's variables in a string that Bash expands first: `powershell -Command "… { $_.Name }"`.
import type { Word } from '../../../shell/model.ts';
import { type Correction, replaceMatches, replaceSpan } from '../../edits.ts';
import { type Analysis, type Hit, shown } from '../../rule.ts';

const AUTOMATIC =
  /^(?:_|null|true|false|args|input|matches|error|host|pid|profile|ps[a-z]+|lastexitcode|[a-z]+preference|executioncontext)$/i;
const LONGEST_SEARCHED = 32 * 1024;

export function* powerShellVariables({ commands }: Analysis): Iterable<Hit> {
  for (const command of commands) {
    const { shell, program, args, stdin } = command;
    if (shell !== 'bash' || (program !== 'powershell' && program !== 'pwsh')) continue;
    // What follows -File is the script's arguments, which are Bash's to fill in.
    const fileAt = args.findIndex(({ value }) => /^-f(?:ile)?$/i.test(value));
    for (const word of [...(fileAt < 0 ? args : []), ...(stdin ? [stdin] : [])]) {
      const names = word.unset?.filter((name) => isPowerShells(name, word.text.slice(0, LONGEST_SEARCHED))) ?? [];
      if (names.length === 0) continue;
      yield {
        span: word,
        // With a path or a filter gone, a delete takes the wrong things.
        onlyWarns: !/\bremove-item\b/i.test(word.value),
        message:
          `Bash expands ${shown(names.map((name) => `$${name}`).join(', '))} before PowerShell sees the command. ` +
          (word === stdin ? "Quote the here-document's delimiter." : 'Put the command in single quotes.'),
        correction: word === stdin ? escaped(word, names) : inSingleQuotes(word, names),
        respelling:
          word !== stdin && isAllPowerShells(word, names) ? { kind: 'single-quotes', of: command } : undefined,
      };
    }
  }
}

/** One of PowerShell's own, or one that the command itself assigns. A name in capitals is taken for Bash's. */
function isPowerShells(name: string, text: string): boolean {
  if (/^(?:env|script|global|using)$/i.test(name)) return text.includes(`$${name}:`);
  if (AUTOMATIC.test(name) && (name === '_' || name === 'LASTEXITCODE' || name !== name.toUpperCase())) return true;
  // Split, not matched: a pattern would be compiled for each name.
  const afterEach = /^[a-z]\w*$/i.test(name) ? text.split(`$${name}`) : [];
  return afterEach.some((after, index) => {
    const startsStatement = /(?:^"?|[;{(\n\]])\s{0,40}$/.test(afterEach[index - 1]?.slice(-41) ?? '-');
    return startsStatement && /^ ?\+?=(?!=)|^ in /.test(after);
  });
}

/** Bash has a `$_` too, and an earlier call may have set a `$pid` or a `$host`. */
function isAllPowerShells({ text, origins, unset = [] }: Word, names: string[]): boolean {
  const mayBeBash = (name: string): boolean =>
    name === '_' ? !text.includes('{') : /^(?:args|error|host|input|matches|pid|profile|ps[a-z]+)$/.test(name);
  // From one who escaped no other `$`, the backslashes of `$a\$b` and `\\host` may be meant for PowerShell.
  if (/\\\$|(?<![\w:])\\\\/.test(text)) return false;
  return (
    !origins && unset.length === names.length && !names.some(mayBeBash) && !/\$\{?(?:HOME|PWD|USERPROFILE)\b/.test(text)
  );
}

function escaped(word: Word, names: string[]): Correction {
  const variables = new RegExp(String.raw`(?<!\\)\$(?=(?:\(\$)?\{?(?:${names.join('|')})\b)`, 'g');
  return replaceMatches([word], variables, () => '\\$');
}

/** What means something to Bash inside double quotes, and the one character that does inside single ones. */
const SPECIAL = /\\[$`"\\\n]|\$\((?!\$)|\$\{\w+\}|\$\w+|\$[{?#@*!$-]|[`']/g;

/** Not a backslash before each `$`, since some agents take that off again on the way to Bash. */
function inSingleQuotes(word: Word, names: string[]): Correction | undefined {
  const { text } = word;
  const isOneString = /^"(?:[^"\\]|\\[^])*"$/.test(text.slice(0, LONGEST_SEARCHED));
  if (!isOneString && /["'\\]/.test(text)) return undefined;
  let isClear = true;
  const inner = (isOneString ? text.slice(1, -1) : text).replace(SPECIAL, (piece) => {
    if (piece === "'") return String.raw`'\''`;
    if (piece.startsWith('\\')) return piece.slice(1).replace('\n', '');
    const name = /\w+/.exec(piece)?.[0];
    // A substitution or a special parameter may be meant for either shell.
    if (name === undefined) isClear = false;
    return name === undefined || names.includes(name) ? piece : `'"${piece}"'`;
  });
  return isClear ? replaceSpan(word, `'${inner}'`) : undefined;
}
