// Codex's `exec` tool runs JavaScript that calls the other tools. This finds those calls without running anything.
import type { CallOrSkip, RecordedCall, RecordFields } from '../recorded-call.ts';

interface ScriptCall {
  name: string;
  /** A string, or an object's fields. Whatever the script computes is COMPUTED. */
  input: unknown;
}

const COMPUTED = Symbol('computed');

const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'|`(?:[^`\\]|\\[^])*`|[\w$]+|\.\.\.|[+=]=+|\S/g;
const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(\r?\n|[^]))/gi;
const ESCAPED: Partial<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  b: '\b',
  f: '\f',
  v: '\v',
  '\n': '',
  '\r\n': '',
};
const MOST_TOKENS_PER_CALL = 500;

export function callsInScript(script: string): ScriptCall[] {
  const tokens = (script.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const constants = new Map<string, unknown>();
  const valueOf = (words: string[]): unknown =>
    (words.length === 1 && constants.get(words[0] ?? '')) || literalOf(words);
  const calls: ScriptCall[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token !== 'const' && token !== 'tools') continue;
    const [first = '', second = '', ...rest] = tokens.slice(index + 1, index + MOST_TOKENS_PER_CALL);
    if (token === 'const') {
      // Semicolons are optional, so a word that follows a string starts the next statement.
      const end = rest.findIndex(
        (word, at) => /^[;,}]/.test(word) || (/^\w/.test(word) && /^["'`]/.test(rest[at - 1] ?? '')),
      );
      constants.set(first, second === '=' ? literalOf(rest.slice(0, end)) : COMPUTED);
    } else if (first === '.' && rest[0] === '(') {
      const [argument = []] = listIn(rest);
      calls.push({ name: second, input: argument[0] === '{' ? fieldsIn(argument, valueOf) : valueOf(argument) });
    }
  }
  return calls;
}

/** The tokens of each item of the list that `tokens` opens. */
function listIn(tokens: string[]): string[][] {
  const items: string[][] = [[]];
  let depth = 0;
  for (const token of tokens.slice(1)) {
    if (/^[([{]/.test(token)) depth++;
    if (/^[)\]}]/.test(token) && depth-- === 0) break;
    if (token === ',' && depth === 0) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items;
}

function fieldsIn(tokens: string[], valueOf: (tokens: string[]) => unknown): RecordFields {
  const fields = listIn(tokens).map(([key = '', colon, ...value]) => {
    return [key.replace(/["']/g, ''), valueOf(colon === ':' ? value : [key])] as const;
  });
  return Object.fromEntries(fields);
}

function literalOf(tokens: string[]): string | typeof COMPUTED {
  const isRaw = tokens.slice(0, 3).join('') === 'String.raw';
  const [token = '', ...more] = isRaw ? tokens.slice(3) : tokens;
  if (more.length > 0 || !/^["'`][^]/.test(token)) return COMPUTED;
  const body = token.slice(1, -1);
  if (token.startsWith('`') && body.replace(/\\[^]/g, '').includes('${')) return COMPUTED;
  if (isRaw) return body;
  return body.replace(ESCAPE, (_, long?: string, short?: string, byte?: string, letter: string = '') => {
    const code = long ?? short ?? byte;
    return code ? String.fromCodePoint(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter);
  });
}

/** Newer versions also record an item for each call of a script that ran, with nothing to tie it to the script. */
export class ScriptedCalls {
  readonly #isPatch = new Map<CallOrSkip, boolean>();
  readonly #textsOfItems = new Set<string>();
  /** For patches and for commands, the line of the first script that is known to have items. */
  readonly #itemsFrom = new Map<boolean, number>();
  #lastLine: number | undefined;

  add(line: number, calls: { name: string; entries: CallOrSkip[] }[]): void {
    this.#lastLine = line;
    for (const { name, entries } of calls.filter((call) => call.name !== 'write_stdin')) {
      for (const entry of entries) this.#isPatch.set(entry, name === 'apply_patch');
    }
  }

  /** For an item that answers no request of its own. */
  noteItem(calls: RecordedCall[]): void {
    if (this.#lastLine === undefined) return;
    for (const { shell, text } of calls) {
      this.#textsOfItems.add(text);
      if (!this.#itemsFrom.has(!shell)) this.#itemsFrom.set(!shell, this.#lastLine);
    }
  }

  hasItem(entry: CallOrSkip): boolean {
    const isPatch = this.#isPatch.get(entry);
    if (isPatch === undefined || ('text' in entry && entry.isRefused)) return false;
    return (
      entry.line >= (this.#itemsFrom.get(isPatch) ?? Infinity) ||
      ('text' in entry && this.#textsOfItems.has(entry.text))
    );
  }
}
