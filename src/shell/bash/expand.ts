// Works out what is known of a word's value, and follows the commands substituted into it.
import {
  type Word as BashWord,
  forEachChild,
  type HereDoc,
  type ParameterExpansionPart,
  type SyntaxNode,
  type WordPart,
} from 'unbash';
import { spell } from '../../paths/spellings.ts';
import { BudgetExhausted, COST, MAX_ARGUMENTS } from '../budget.ts';
import { type Span, UNKNOWN, type Word } from '../model.ts';
import { UNKNOWN_VALUE, type BashValue } from './scope.ts';
import { bind, type BashSession } from './session.ts';

/** A backslash that escapes nothing, so that it was meant as a separator. */
const DROPPED_BACKSLASH = /(?<!\\)\\[^\s!"#&'()*;<>?[\\\]`{|}]/;

/** One value, as for an assignment or a redirect: nothing is split or matched against files. */
export function expandWord(word: BashWord, session: BashSession, matchesFiles = false): Word {
  const { start, end, text } = session.script.locate(word.pos, word.end);
  const { parts } = word;
  session.reader.spend(COST.token * (1 + (parts?.length ?? 0)));
  if (!parts && !/^~|\\/.test(text)) return { start, end, text, value: word.value };
  const pieces = parts?.map((part) => expandPart(part, session, matchesFiles)) ?? [unquoted(word)];
  if (/^~(?:\/|$)/.test(text)) {
    pieces.splice(0, 1, { ...variable('HOME', session), expands: false }, { value: pieces[0]?.value.slice(1) ?? '' });
  }
  return { start, end, text, ...concatenate(pieces) };
}

/** The arguments that a word becomes: `"$@"` and an unquoted `$flags` can make several, or none. */
export function expandArgument(word: BashWord, session: BashSession): Word[] {
  if (!word.text.includes('$')) return [expandWord(word, session, true)];
  const [, list] = /^"?\$(?:[@*]|\{(\w+)\[[@*]\]\}|\{[@*]\})"?$/.exec(word.text) ?? [undefined, null];
  const elements = list === null ? undefined : list ? session.scope.get(list)?.elements : session.scope.positional;
  if (elements) {
    session.reader.spend(elements.reduce((length, { value }) => length + value.length + COST.word, 0));
    const span = session.script.locate(word.pos, word.end);
    return elements.map((element) => ({ ...element, ...span, expands: true }));
  }
  const expanded = expandWord(word, session, true);
  if (!/^\$(?:\w+|\{\w+\})$/.test(word.text) || /^\S+$/.test(expanded.value)) return [expanded];
  const fields = expanded.value.match(/\S+/g) ?? [];
  if (fields.length > MAX_ARGUMENTS) throw new BudgetExhausted();
  session.reader.spend(COST.word * fields.length);
  return fields.map((value) => ({ ...expanded, value }));
}

export function expandHereDoc({ body, delimiter, operator }: HereDoc, session: BashSession): Word {
  session.reader.spend(body.text.length);
  const literal = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])/g, '$1');
  const expanded = concatenate(body.parts?.map((part) => expandPart(part, session, false)) ?? [{ value: literal }]);
  const value = operator === '<<-' ? expanded.value.replace(/^\t+/gm, '') : expanded.value;
  return { ...session.script.locate(body.pos, body.end), ...expanded, value };
}

const MOST_UNSET_NAMES = 32;

export function concatenate(pieces: readonly BashValue[]): BashValue {
  if (pieces.length === 1 && pieces[0]) return pieces[0];
  const whole: BashValue = { value: '' };
  let origins: Set<Span> | undefined;
  const unset: string[] = [];
  for (const piece of pieces) {
    if (piece.withBackslashes || whole.withBackslashes)
      whole.withBackslashes = (whole.withBackslashes ?? whole.value) + (piece.withBackslashes ?? piece.value);
    whole.value += piece.value;
    if (piece.expands) whole.expands = true;
    if (piece.escapesVariable) whole.escapesVariable = true;
    for (const origin of piece.origins ?? []) (origins ??= new Set()).add(origin);
    for (const name of piece.unset ?? [])
      if (unset.length < MOST_UNSET_NAMES && !unset.includes(name)) unset.push(name);
  }
  if (origins) whole.origins = [...origins];
  if (unset.length > 0) whole.unset = unset;
  return whole;
}

function unquoted({ text, value }: { text: string; value: string }): BashValue {
  return DROPPED_BACKSLASH.test(text) ? { value, withBackslashes: text.replace(/\\([\\ ()])/g, '$1') } : { value };
}

function quoted({ text, value }: { text: string; value: string }, { scope }: BashSession): BashValue {
  const name = /\\\$\{?(\w+)/.exec(text)?.[1];
  return name && scope.get(name) ? { value, escapesVariable: true } : { value };
}

function expandPart(part: WordPart, session: BashSession, matchesFiles: boolean): BashValue {
  switch (part.type) {
    case 'Literal':
      return unquoted(part);
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return { value: part.value };
    case 'DoubleQuoted':
    case 'LocaleString':
      return concatenate(
        part.parts.map((inner) =>
          inner.type === 'Literal' ? quoted(inner, session) : expandPart(inner, session, false),
        ),
      );
    case 'SimpleExpansion':
      return variable(part.text.slice(1), session);
    case 'ParameterExpansion':
      return session.reader.nested(() => expandParameter(part, session));
    case 'CommandExpansion':
      return substitute(part, session);
    case 'Glob':
    case 'ExtendedGlob':
    case 'BraceExpansion':
      followSubstitutions(part, session);
      return { value: matchesFiles ? UNKNOWN : part.text };
    default:
      followSubstitutions(part, session);
      return UNKNOWN_VALUE;
  }
}

function variable(name: string, session: BashSession): BashValue {
  const { scope, reader } = session;
  const known = /^\d+$/.test(name) ? scope.positional?.[Number(name) - 1] : scope.get(name)?.elements[0];
  const { value, origins, withBackslashes } = known ?? { value: presetOf(name, session) ?? UNKNOWN };
  reader.spend(COST.token + value.length);
  return { value, origins, withBackslashes, expands: true, unset: known ? undefined : [name] };
}

function presetOf(name: string, { scope, reader }: BashSession): string | undefined {
  if (name === 'COMSPEC' && reader.isOnWindows) return 'C:\\Windows\\system32\\cmd.exe';
  const folder = name === 'PWD' ? scope.cwd : name === 'HOME' ? reader.home : undefined;
  return name === 'USERPROFILE' ? reader.home : folder && spell(folder, 'msys');
}

function expandParameter(part: ParameterExpansionPart, session: BashSession): BashValue {
  const { parameter, prefix, index, operation } = part;
  if (prefix || index || (operation && operation.type !== 'Default')) {
    followSubstitutions(part, session);
    return UNKNOWN_VALUE;
  }
  const current = variable(parameter, session);
  if (!operation) return current;
  const { value, origins, withBackslashes } = expandWord(operation.operand, session);
  if (operation.operator.endsWith('+')) return UNKNOWN_VALUE;
  if (operation.operator.endsWith('?') || (current.value !== UNKNOWN && current.value !== '')) return current;
  // Nothing in the text sets the variable, so the default is the one value that can be checked.
  const fallback = { value, origins, withBackslashes, expands: true };
  if (operation.operator.endsWith('=')) {
    const setBy = session.script.locate(part.pos, part.end);
    bind(session, parameter, [fallback], { scope: 'shell', setBy, sharesStatement: true });
  }
  return fallback;
}

function substitute(part: WordPart & { type: 'CommandExpansion' }, session: BashSession): BashValue {
  const output = walkSubstituted(part, session);
  if (/^(?:\$\(|`)\s*pwd\s*[)`]$/.test(part.text)) return variable('PWD', session);
  if (/^\$\(mktemp(?: -d)?\)$/.test(part.text)) return { value: `/tmp/tmp.${UNKNOWN}`, expands: true };
  // In `"$($_.Name)"`, which was meant for PowerShell, the variable is expanded all the same.
  const inner = /^\$\(\$(\w+)/.exec(part.text)?.[1];
  if (!output) return inner && !session.scope.get(inner) ? { ...UNKNOWN_VALUE, unset: [inner] } : UNKNOWN_VALUE;
  const isHereDoc = /^\$\(\s*cat\s*<</.test(part.text);
  return { value: output.value.trimEnd(), origins: output.origins, expands: output.expands || !isHereDoc };
}

/** Backticks with escapes inside are parsed from a decoded copy, which their offsets then refer to. */
function walkSubstituted(
  { script, pos, end }: WordPart & { type: 'CommandExpansion' },
  session: BashSession,
): Word | undefined {
  if (script?.source === undefined) return script && session.walk(script, session);
  const code = { ...session.script.locate(pos, end), value: script.source };
  return session.reader.embed('bash', code, session.scope, (copy) =>
    session.walk(script, { ...session, script: copy }),
  );
}

/** For syntax whose value does not matter. It keeps its own stack, since `1+1+1…` is as deep as it is long. */
export function followSubstitutions(root: SyntaxNode, session: BashSession): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'CommandExpansion') substitute(node, session);
    else if (node.type === 'Script') session.walk(node, session);
    else forEachChild(node, (child) => pending.push(child));
  }
}
