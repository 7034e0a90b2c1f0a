// What an expression comes to, as far as the text alone can tell.
import type { WindowsPath } from '../../paths/windows-path.ts';
import { type Span, UNKNOWN, type Word } from '../model.ts';

export interface Value {
  /** One for a string, any number for an array, none for `$null`. */
  items: readonly Word[];
  /** Tells `@('a')` from `'a'`. */
  isArray?: boolean | undefined;
  /** A table's entries, by their keys in lower case. */
  entries?: ReadonlyMap<string, Value>;
  /** It is these paths, or everything in them, as they were named from `cwd`. */
  listing?: { paths: readonly Word[]; cwd: WindowsPath | undefined };
  /** It is a script block, whose commands were reported where it was written. */
  isBlock?: boolean;
  /** It was assigned on a path that may not be taken. */
  isUncertain?: boolean;
}

export const NOTHING: Value = { items: [] };

/** Past these, a value that keeps growing (`$html += …`) counts as unknown, so that the work stays linear. */
const LONGEST_SUM = 4096;
const MOST_ITEMS_IN_SUM = 256;
const MOST_ORIGINS = 8;

export function wordAt({ start, end, text }: Span, value: string, sources: readonly Word[] = []): Word {
  const word: Word = { start, end, text, value };
  if (sources.some(({ expands }) => expands)) word.expands = true;
  if (sources[0]?.unset && value.startsWith(UNKNOWN)) word.unset = sources[0].unset;
  if (sources.some(({ origins }) => origins)) {
    word.origins = sources.flatMap(({ origins = [] }) => origins).slice(-MOST_ORIGINS);
  }
  return word;
}

export function stringAt(span: Span, value: string, sources?: readonly Word[]): Value {
  return { items: [wordAt(span, value, sources)] };
}

export function unknownAt({ start, end, text }: Span): Value {
  return { items: [{ start, end, text, value: UNKNOWN, expands: true }] };
}

/** As a string has it: an array's items, a space apart. */
export function textOf({ items }: Value, separator = ' '): string {
  return items.map(({ value }) => value).join(separator);
}

export function asWord(span: Span, value: Value, separator?: string): Word {
  return wordAt(span, textOf(value, separator), value.items);
}

export function flatten(values: readonly Value[]): Value {
  const [only] = values;
  return only && values.length === 1 ? only : { items: values.flatMap(({ items }) => items) };
}

/** The value as a variable holds it: each item remembers the text that it came from. */
export function storedBy(origin: Span, value: Value): Value {
  const items = value.items.map((item) => ({
    ...item,
    origins: [...(item.origins ?? []), origin].slice(-MOST_ORIGINS),
  }));
  return { ...value, items };
}

/** `+` joins strings, but appends to an array. */
export function sum(span: Span, left: Value, right: Value): Value {
  const items = [...left.items, ...right.items];
  if (items.length > MOST_ITEMS_IN_SUM) return unknownAt(span);
  if (left.isArray || left.items.length !== 1) return { items, isArray: left.isArray };
  const text = textOf(left) + textOf(right);
  return text.length > LONGEST_SUM ? unknownAt(span) : stringAt(span, text, items);
}

/** The `-f` operator. */
export function formatted(span: Span, template: Value, { items }: Value): Value {
  const pattern = textOf(template);
  if (pattern.length > LONGEST_SUM || items.some(({ value }) => value.length > LONGEST_SUM)) return unknownAt(span);
  const text = pattern.replace(
    /\{(\d+)(?:[^{}\d][^{}]*)?\}/g,
    (_, index: string) => items[Number(index)]?.value ?? UNKNOWN,
  );
  return text.length > LONGEST_SUM ? unknownAt(span) : stringAt(span, text, [...template.items, ...items]);
}
