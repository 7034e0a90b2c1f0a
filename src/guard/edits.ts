import type { Span } from '../shell/model.ts';

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Works out a correction from the outermost text. It is empty where that text does not spell out what to change. */
export type Correction = (source: string) => Edit[];

/** Where a span's own text stands in `source`. */
export function find(source: string, { start, end, text }: Span): Span | undefined {
  const offset = source.slice(start, end).indexOf(text);
  return offset < 0 ? undefined : { start: start + offset, end: start + offset + text.length, text };
}

export function replaceSpan(span: Span, text: string): Correction {
  return (source) => {
    const found = find(source, span);
    return found ? [{ ...found, text }] : [];
  };
}

export function insertBefore(span: Span, text: string): Correction {
  return (source) => replaceSpan(span, text)(source).map((edit) => ({ ...edit, end: edit.start }));
}

export function insertAfter(span: Span, text: string): Correction {
  return (source) => replaceSpan(span, text)(source).map((edit) => ({ ...edit, start: edit.end }));
}

/** Takes the blanks after the word with it, or else those before it. */
export function removeWord(span: Span): Correction {
  return (source) => {
    const found = find(source, span);
    if (!found) return [];
    const after = /^[ \t]*/.exec(source.slice(found.end))?.[0].length ?? 0;
    const before = after === 0 && source[found.start - 1] === ' ' ? 1 : 0;
    return [{ start: found.start - before, end: found.end + after, text: '' }];
  };
}

/** Replaces each match of a global `pattern` inside any of the spans. */
export function replaceMatches(spans: readonly Span[], pattern: RegExp, by: (match: string) => string): Correction {
  return (source) =>
    spans.flatMap((span) => {
      const { start, end } = find(source, span) ?? span;
      return [...source.slice(start, end).matchAll(pattern)].map(({ 0: match, index }) => ({
        start: start + index,
        end: start + index + match.length,
        text: by(match),
      }));
    });
}

export function allOf(corrections: readonly Correction[]): Correction {
  return (source) => corrections.flatMap((correction) => correction(source));
}

/** The first of the corrections that has something to change. */
export function firstOf(...corrections: Correction[]): Correction {
  return (source) => corrections.map((correction) => correction(source)).find((edits) => edits.length > 0) ?? [];
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** An edit that repeats or overlaps an earlier one is left out. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  let result = '';
  let previous: Edit | undefined;
  for (const edit of edits.toSorted((left, right) => left.start - right.start || left.end - right.end)) {
    if (previous && (edit.start < previous.end || (edit.end === previous.end && edit.text === previous.text))) continue;
    result += source.slice(previous?.end ?? 0, edit.start) + edit.text;
    previous = edit;
  }
  return result + source.slice(previous?.end ?? 0);
}
