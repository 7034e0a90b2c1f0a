// Edits JSON with comments so that every other character stays. jsonc-parser's own `modify` drops the comments beside
// a removed value and reformats its neighbours.
import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';

/** Adds `value` to the end of the array at `keys`, which is created if need be. */
export function appendToArray(text: string, keys: readonly string[], value: unknown): string {
  const root = parseTree(text);
  if (!root) return appendToArray(`${text}${/[^\r\n]$/.test(text) ? eolOf(text) : ''}{}${eolOf(text)}`, keys, value);

  let container = root;
  for (const [depth, key] of keys.entries()) {
    const child = findNodeAtLocation(container, [key]);
    if (!child) {
      const nested = keys.slice(depth + 1).reduceRight<unknown>((inner, name) => ({ [name]: inner }), [value]);
      return addMember(text, container, `${JSON.stringify(key)}: `, nested);
    }
    container = child;
  }
  return addMember(text, container, '', value);
}

/** Removes the array item or the property at `path`. Comments inside it stay behind. */
export function removeValue(text: string, path: JSONPath): string {
  const root = parseTree(text);
  const value = root && findNodeAtLocation(root, path);
  const member = value?.parent?.type === 'property' ? value.parent : value;
  const siblings = member?.parent?.children;
  if (!member || !siblings) return text;

  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const withoutComma = (start: number, end: number): string =>
    comma !== undefined && comma >= start && comma < end
      ? text.slice(start, comma) + text.slice(comma + 1, end)
      : text.slice(start, end);
  const before = withoutComma(0, member.offset);
  const after = withoutComma(endOf(member), text.length);

  const newLine = eolOf(text) + indentAt(text, member.offset);
  const comments = commentsIn(text.slice(member.offset, endOf(member))).join(newLine);
  const endsLine = /^[ \t]*[\r\n]/.test(after);
  if (comments) return before + comments + (endsLine ? '' : newLine) + after;
  // The line break before it must stay if it may be what ends a comment.
  const kept = endsLine ? before.trimEnd() : before.replace(/(?<=\S)[ \t]+$/, '');
  return (kept + after).replace(/^\{\s+\}(?=\s*$)/, '{}');
}

function addMember(text: string, container: Node, label: string, value: unknown): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const isOneLine = !/[\r\n]/.test(text.slice(container.offset, close));

  let member = ` ${label}${JSON.stringify(value)}`;
  if (!last || !isOneLine) {
    const step = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
    const outer = indentAt(text, container.offset);
    const newLine = eolOf(text) + ((last && indentAt(text, last.offset)) || outer + step);
    member = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', newLine);
    if (isOneLine) member += eolOf(text) + outer;
  }

  if (!last) return text.slice(0, at) + member + text.slice(at);
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${member},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function commentsIn(text: string): string[] {
  const scanner = createScanner(text);
  const comments: string[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    if (text[scanner.getTokenOffset()] === '/')
      comments.push(text.slice(scanner.getTokenOffset(), scanner.getPosition()));
  }
  return comments;
}

function eolOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

/** The indentation of the line that holds `offset`. */
function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
}
