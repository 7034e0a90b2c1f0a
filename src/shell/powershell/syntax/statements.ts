// Statements and the lists of them. A syntax error is flagged, and reading goes on from the next character.
import type { Cursor } from './cursor.ts';
import { readBlock, readDefault, readGroup, readParenthesized, readType } from './expressions.ts';
import { literalOf, type Node } from './nodes.ts';
import { readArgument, readChain } from './pipelines.ts';
import { readVariable } from './text.ts';

const WORD = /[a-z]+(?=[\s&(),;{|}]|$)/iy;
const LOOP_LABEL = /:\w+\s+(?=(?:for|foreach|while|do|switch)[\s({])/iy;
const STATEMENT_END = /[;\r\n)}]|$/y;

/** Statements that end with a brace, and so need no separator after them. */
const CONTROL_READERS = new Map<string, (cursor: Cursor, keyword: string) => Node[]>([
  ['if', readClauses],
  ['while', readClauses],
  ['for', readClauses],
  ['do', readClauses],
  ['try', readClauses],
  ['trap', readClauses],
  ['foreach', readForeach],
  ['switch', readSwitch],
]);
const JUMPS = new Set(['return', 'throw', 'exit', 'break', 'continue']);
/** Each is flagged, then read as if it were a command, which finds what its blocks run. */
const UNMODELLED = new Set(['class', 'configuration', 'define', 'enum', 'from', 'var', 'workflow']);

export function* readStatements(cursor: Cursor, closer: string): Iterable<Node> {
  if (closer !== ')') yield* readPrologue(cursor);
  while (cursor.skipLines().next) {
    if (closer && cursor.take(closer)) return;
    if (cursor.take(';')) continue;
    const start = cursor.at;
    if (!closer) cursor.statementStart = start;
    const statement = readStatement(cursor);
    if (!statement) {
      cursor.flagError();
      cursor.moveTo(Math.max(cursor.at, start + 1));
      continue;
    }
    // A `&` here runs the statement in the background.
    if (!endsItself(statement) && !cursor.skipSpaces().take('&') && !cursor.sees(STATEMENT_END)) cursor.flagError();
    yield statement;
  }
  if (closer) cursor.flagError();
}

function endsItself(node: Node): boolean {
  if (node.kind === 'assignment') return endsItself(node.value);
  return node.kind === 'function' || (node.kind === 'control' && CONTROL_READERS.has(node.keyword));
}

export function readStatement(cursor: Cursor): Node | undefined {
  const start = cursor.at;
  cursor.take(LOOP_LABEL);
  const keyword = cursor.take(WORD)?.toLowerCase() ?? '';
  if (keyword === 'function' || keyword === 'filter') return readFunction(cursor, start);
  const readParts = JUMPS.has(keyword) ? readJump : CONTROL_READERS.get(keyword);
  if (readParts) {
    const parts = readParts(cursor, keyword);
    return { kind: 'control', span: cursor.spanFrom(start), keyword, parts };
  }
  cursor.moveTo(start);
  const chain = readChain(cursor);
  if (UNMODELLED.has(keyword)) cursor.flagUnmodelled(start);
  return chain;
}

const ATTRIBUTE_START = /\[[\w.]+\(/y;
const PARAM_KEYWORD = /param(?=[\s(])/iy;
const NAMED_BLOCK = /(?:begin|process|end|clean|dynamicparam)(?=[\s{])/iy;

/** What only the top of a script or block may hold: attributes, `param( )`, and blocks such as `process { }`. */
function readPrologue(cursor: Cursor): Node[] {
  const start = cursor.skipLines().at;
  const attributes = cursor.sees(ATTRIBUTE_START) ? readTypes(cursor) : [];
  const parameters = cursor.take(PARAM_KEYWORD) ? readParameters(cursor.skipLines()) : [];
  const nodes = [...parameters, ...attributes];
  let hasNamedBlocks = false;
  for (;;) {
    while (cursor.skipLines().take(';'));
    const keyword = cursor.take(NAMED_BLOCK)?.toLowerCase();
    if (!keyword) break;
    hasNamedBlocks = true;
    const parts = required(cursor, readBlock);
    nodes.push({ kind: 'control', span: cursor.spanFrom(start), keyword, parts });
  }
  if (hasNamedBlocks && cursor.next && cursor.next !== '}') cursor.flagError();
  return nodes;
}

/** Types and attributes in a row, with or without commas. */
function readTypes(cursor: Cursor): Node[] {
  const types: Node[] = [];
  for (let type = readType(cursor.skipLines()); type; type = readType(cursor.skipLines())) {
    types.push(type);
    cursor.takeOnAnyLine(',');
  }
  return types;
}

/** The parameters, then their attributes; nothing if no parenthesis opens here. */
function readParameters(cursor: Cursor): Node[] {
  const start = cursor.at;
  const attributes: Node[][] = [];
  const items = readParenthesized(cursor, () => {
    attributes.push(readTypes(cursor));
    const nameStart = cursor.at;
    return readDefault(cursor, readVariable(cursor), nameStart);
  });
  return items ? [{ kind: 'parameters', span: cursor.spanFrom(start), items }, ...attributes.flat()] : [];
}

function readFunction(cursor: Cursor, start: number): Node | undefined {
  const [nameNode] = required(cursor, (at) => (at.isAtWordEnd ? undefined : readArgument(at)));
  const parameters = readParameters(cursor.skipLines());
  const block = readBlock(cursor.skipLines());
  if (!block) return undefined;
  const name = ((nameNode && literalOf(nameNode)) ?? '').toLowerCase().replace(/^\w+:/, '');
  return {
    kind: 'function',
    span: cursor.spanFrom(start),
    name,
    body: { ...block, body: [...parameters, ...block.body] },
  };
}

/** The node that `read` finds on this line or a later one; or none, and the statement is flagged. */
function required(cursor: Cursor, read: (cursor: Cursor) => Node | undefined): Node[] {
  const node = read(cursor.skipLines());
  if (!node) cursor.flagError();
  return node ? [node] : [];
}

const ELSE = /else(?:if)?(?![\w-])/iy;
const CATCH = /(?:catch|finally)(?![\w-])/iy;
const NEXT_CLAUSE: Record<string, RegExp> = { if: ELSE, elseif: ELSE, try: CATCH, catch: CATCH, do: /while|until/iy };
const HAS_CONDITION = new Set(['if', 'elseif', 'while', 'until', 'for']);

function readClauses(cursor: Cursor, first: string): Node[] {
  const parts: Node[] = [];
  for (let keyword: string | undefined = first; keyword; ) {
    const head = HAS_CONDITION.has(keyword) ? required(cursor, readGroup) : readTypes(cursor);
    for (const node of head) parts.push(node);
    if (first === 'do' && keyword !== 'do') break;
    parts.push(...required(cursor, readBlock));
    const next: RegExp | undefined = NEXT_CLAUSE[keyword];
    keyword = next && cursor.takeOnAnyLine(next)?.toLowerCase();
  }
  return parts;
}

function readForeach(cursor: Cursor): Node[] {
  const start = cursor.at;
  const target = cursor.expect('(') && readVariable(cursor.skipLines());
  const value = target && cursor.expect(/in(?![\w-])/iy) && cursor.nested(() => readChain(cursor.skipLines()));
  cursor.expect(')');
  if (!target || !value) cursor.flagError();
  const loop: Node[] =
    target && value ? [{ kind: 'assignment', span: cursor.spanFrom(start), target, operator: 'in', value }] : [];
  return [...loop, ...required(cursor, readBlock)];
}

const SWITCH_OPTION = /[-\u2013-\u2015][a-z]+/iy;

function readSwitch(cursor: Cursor): Node[] {
  while (cursor.takeOnAnyLine(SWITCH_OPTION));
  // The value in parentheses, or the argument of `-File`.
  const parts = required(cursor, readArgument);
  while (cursor.takeOnAnyLine(SWITCH_OPTION));
  if (!cursor.expect('{')) return parts;
  for (let label = readArgument(cursor.skipLines()); label; label = readArgument(cursor.skipLines())) {
    parts.push(label, ...required(cursor, readBlock));
    while (cursor.takeOnAnyLine(';'));
  }
  cursor.expect('}');
  return parts;
}

function readJump(cursor: Cursor, keyword: string): Node[] {
  const takesLabel = keyword === 'break' || keyword === 'continue';
  const value = (takesLabel ? readArgument : readChain)(cursor.skipSpaces());
  return value ? [value] : [];
}
