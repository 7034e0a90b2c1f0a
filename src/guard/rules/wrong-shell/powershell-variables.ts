// PowerShell's variables in a string that Bash expands first: `powershell -Command "… { $_.Name }"`.
import type { Word } from '../../../shell/model.ts';
import { type Correction, replaceMatches, replaceSpan } from '../../edits.ts';
import { type Analysis, type Hit, shown } from '../../rule.ts';

const AUTOMATIC =
  /^(?:_|null|true|false|args|input|matches|error|host|pid|profile|ps[a-z]+|lastexitcode|[a-z]+preference|executioncontext)$/i;
const LONGEST_SEARCHED = 32 * 1024;

export function* powerShellVariables({ commands }: Analysis): Iterable<Hit> {
  for (const { shell, program, args, stdin } of commands) {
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
          'Put the command in single quotes, or a backslash before each $.',
        correction: protect(word, names, word === stdin),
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

function protect(word: Word, names: string[], isHereDocument: boolean): Correction | undefined {
  const { text, unset = [], origins } = word;
  const isOneString = /^"[^]*"$/.test(text) && !/(?<!\\)"/.test(text.slice(1, -1));
  if (!isOneString && !isHereDocument && /["']/.test(text)) return undefined;
  const isAllPowerShells = !origins && unset.length === names.length && !/['\\`]|\$\((?!\$)/.test(text);
  if (isOneString && isAllPowerShells) return replaceSpan(word, `'${text.slice(1, -1)}'`);
  const variables = new RegExp(String.raw`(?<!\\)\$(?=(?:\(\$)?\{?(?:${names.join('|')})\b)`, 'g');
  return replaceMatches([word], variables, () => '\\$');
}
