// A command's arguments: as the flat words of the model, and bound to a cmdlet's parameters.
import type { Span, Word } from '../model.ts';
import type { Session } from './session.ts';
import type { Node } from './syntax/nodes.ts';
import { asWord, textOf, type Value, wordAt } from './values.ts';

/** `-Name`, `value`, or both for `-Name:value` and for an entry of a splatted table. */
export interface Argument {
  parameter?: Word;
  value?: Value;
}

const PARAMETER_NAME = /^[-\u2013-\u2015][a-z_?]/i;

export function evaluateArguments(nodes: readonly Node[], session: Session, isCmdlet: boolean): Argument[] {
  return nodes.flatMap((node): Argument | Argument[] => {
    if (node.kind === 'parameter') {
      const name = asWord(node.name.span, session.evaluate(node.name));
      const value = session.evaluate(node.value);
      if (isCmdlet) return { parameter: { ...name, value: `-${name.value.slice(1, -1)}` }, value };
      return { value: { items: [wordAt(node.span, name.value + textOf(value, ','), value.items)] } };
    }
    const value = session.evaluate(node);
    if (node.kind === 'variable' && node.isSplat) {
      if (!value.entries) return value.items.map((item) => ({ value: { items: [item] } }));
      return [...value.entries].map(([key, entry]) => ({
        parameter: impliedParameter(node.span, key),
        value: session.substitute(entry, node.span),
      }));
    }
    // A native program gets `a,b` as it was typed.
    if (!isCmdlet) return { value: node.kind === 'list' ? { items: [asWord(node.span, value, ',')] } : value };
    const isParameter = node.kind === 'text' && PARAMETER_NAME.test(node.span.text);
    return isParameter ? { parameter: wordAt(node.span, `-${textOf(value).slice(1)}`) } : { value };
  });
}

/** A parameter that `source` stands for without spelling it out. */
export function impliedParameter(source: Span, name: string): Word {
  return wordAt({ ...source, text: `-${name}` }, `-${name}`);
}

/** `-Force:$true` is the word `-Force`, and `-Force:$false` is no word at all. */
export function wordsOf(args: readonly Argument[]): Word[] {
  return args.flatMap(({ parameter, value }) => {
    const items = value?.items ?? [];
    if (!parameter) return items;
    const setting = items.length === 1 && items[0]?.expands ? items[0].value : undefined;
    return setting === 'false' ? [] : setting === 'true' ? [parameter] : [parameter, ...items];
  });
}

/** The parameters of a cmdlet that take a value, in lower case. An alias follows its parameter after `|`. */
export interface Signature {
  positional: readonly string[];
  named?: readonly string[];
}

const COMMON_PARAMETERS = ['erroraction|ea', 'warningaction|wa', 'errorvariable|ev', 'outvariable|ov'];

/** Values by the first name of their parameter. Values that no parameter takes are under `args`. */
export function bind(args: readonly Argument[], { positional, named = [] }: Signature): Map<string, Value> {
  const declared = [...positional, ...named, ...COMMON_PARAMETERS].map((names) => names.split('|'));
  const bound = new Map<string, Value>();
  const unnamed: Value[] = [];
  let awaited: string | undefined;
  for (const { parameter, value } of args) {
    if (parameter) {
      const typed = parameter.value.slice(1).toLowerCase();
      const exact = declared.find((names) => names.includes(typed));
      awaited = (exact ?? declared.find((names) => names.some((name) => name.startsWith(typed))))?.[0];
    }
    if (!value) continue;
    if (awaited) bound.set(awaited, value);
    else if (!parameter) unnamed.push(value);
    awaited = undefined;
  }
  const free = declared.slice(0, positional.length).flatMap(([name = '']) => (bound.has(name) ? [] : name));
  for (const [index, value] of unnamed.slice(0, free.length).entries()) bound.set(free[index] ?? '', value);
  return bound.set('args', { items: unnamed.slice(free.length).flatMap(({ items }) => items), isArray: true });
}
