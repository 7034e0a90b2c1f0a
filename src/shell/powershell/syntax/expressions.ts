// Expression mode. Each reader returns undefined, having moved past nothing, if its construct is not there.
import type { Cursor } from './cursor.ts';
import type { MemberAccess, Enclosed, Node, TypeName } from './nodes.ts';
import { HERE_STRING_START, QUOTE, readHereString, readString, readToken, readVariable } from './text.ts';

// PowerShell takes the en dash, the em dash and the horizontal bar for a hyphen.
const BINARY_OPERATOR = /[-\u2013-\u2015][a-z]+|\.\.|\?\?(?!=)|[-\u2013-\u2015+/%](?!=)|\*(?![=>])|\?(?!\?)|:/iy;
const UNARY_OPERATOR =
  /[-\u2013-\u2015](?:b?not|join|[ci]?split)(?![a-z])|[-\u2013-\u2015](?![a-z_?=])|\+(?!=)|!(?![a-z_])|,/iy;
const INCREMENT = /\+\+|[-\u2013-\u2015]{2}/y;
/** Digits that go on as a word, like `7z`, are a command's name. */
const NUMBER =
  /(?![1-6]>)(?:0x[\da-f]+|0b[01]+|(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[-+]?\d+)?)(?:u[lsy]?|[dlnsy])?(?:[kmgtp]b)?(?=[\s&(),;{|}!#%*+/<=>\]\u2013-\u2015-]|\.[.a-z]|:(?!:)|$)/iy;
const SIMPLE_NAME = /[\w\xc0-\u1fff\u3001-\ufefe]+/y;
const MEMBER_OPERATOR = /\??\.(?!\.)|::/y;
/** In a command's arguments, `$x. y` is not a member. */
const MEMBER_OPERATOR_IN_ARGUMENT = /(?:\??\.(?!\.)|::)(?=\S)/y;
const INDEX_START = /\??\[/y;
const GROUP_START = /[$@]?\(/y;

/** Between a call's parentheses, a comma parts arguments instead of making a list. */
type Commas = 'list' | 'separator';

export function readExpression(cursor: Cursor, commas: Commas = 'list'): Node | undefined {
  const start = cursor.at;
  const read = commas === 'list' ? () => readList(cursor, readUnary) : () => readUnary(cursor);
  const first = read();
  if (!first) return undefined;
  const operators: string[] = [];
  const operands = [first];
  for (let openTernaries = 0; ; ) {
    const operator = (openTernaries > 0 && cursor.takeOnAnyLine(':')) || cursor.skipSpaces().take(BINARY_OPERATOR);
    if (!operator) break;
    if (operator === '?') openTernaries++;
    if (operator === ':' && openTernaries-- === 0) cursor.flagError();
    cursor.skipLines();
    const operand = read();
    if (!operand) cursor.flagError();
    operators.push(operator.toLowerCase());
    if (operand) operands.push(operand);
  }
  return operators.length === 0 ? first : { kind: 'operation', span: cursor.spanFrom(start), operators, operands };
}

/** One item, or several between commas. */
export function readList(cursor: Cursor, readItem: (cursor: Cursor) => Node | undefined): Node | undefined {
  const start = cursor.at;
  const first = readItem(cursor);
  if (!first || cursor.skipSpaces().next !== ',') return first;
  const items = [first];
  while (cursor.skipSpaces().take(',')) {
    const item = readItem(cursor.skipLines());
    if (item) items.push(item);
    else cursor.flagError();
  }
  return { kind: 'list', span: cursor.spanFrom(start), items };
}

function readUnary(cursor: Cursor): Node | undefined {
  const start = cursor.at;
  const operators: string[] = [];
  const operands: Node[] = [];
  for (;;) {
    const operator = cursor.take(UNARY_OPERATOR);
    if (operator) {
      operators.push(`prefix${operator.toLowerCase()}`);
      cursor.skipLines();
      continue;
    }
    const type = readType(cursor);
    if (type && isCast(cursor, type)) {
      operators.push(`prefix[${type.name}]`);
      for (const argument of type.args) operands.push(argument);
      continue;
    }
    const primary = type ?? readPrimary(cursor);
    if (!primary && operators.length === 0) return undefined;
    if (primary) operands.push(readAccess(cursor, primary, start, 'expression'));
    else cursor.flagError();
    if (cursor.skipSpaces().take(INCREMENT)) operators.push('postfix');
    return operators.length === 0
      ? operands[0]
      : { kind: 'operation', span: cursor.spanFrom(start), operators, operands };
  }
}

const OPERAND_START = /[$@({['"\u2018-\u201e\d!+]|\.\d|[-\u2013-\u2015](?:(?![a-z=])|b?not|join|[ci]?split)/iy;

/** Whether an operand follows the type. Only an attribute's may be on a later line. */
function isCast(cursor: Cursor, type: TypeName): boolean {
  return (type.span.text.includes('(') ? cursor.skipLines() : cursor.skipSpaces()).sees(OPERAND_START);
}

/** A value that is complete in itself: a variable, a string, a number, or anything in brackets but a type. */
export function readPrimary(cursor: Cursor): Node | undefined {
  const start = cursor.at;
  if (cursor.sees(QUOTE)) return readString(cursor);
  if (cursor.sees(HERE_STRING_START)) return readHereString(cursor);
  if (cursor.take('@{')) return cursor.nested(() => readTable(cursor, start));
  const isParenthesis = cursor.next === '(';
  const group = readGroup(cursor);
  if (isParenthesis && group?.body.length !== 1) cursor.flagError();
  return group ?? readBlock(cursor) ?? readVariable(cursor) ?? readToken(cursor, NUMBER);
}

export function readGroup(cursor: Cursor): Enclosed | undefined {
  return readEnclosed(cursor, 'group', GROUP_START, ')');
}

export function readBlock(cursor: Cursor): Enclosed | undefined {
  return readEnclosed(cursor, 'block', '{', '}');
}

function readEnclosed(
  cursor: Cursor,
  kind: Enclosed['kind'],
  opener: RegExp | string,
  closer: string,
): Enclosed | undefined {
  const start = cursor.at;
  if (!cursor.take(opener)) return undefined;
  const body = cursor.nested(() => cursor.source.grammar.statements(cursor, closer));
  return { kind, span: cursor.spanFrom(start), body };
}

function readTable(cursor: Cursor, start: number): Node {
  const items: Node[] = [];
  for (;;) {
    while (cursor.skipLines().take(';'));
    const entryStart = cursor.at;
    const target = readUnary(cursor) ?? readToken(cursor, SIMPLE_NAME);
    if (!target) break;
    const value = cursor.expect('=') && cursor.source.grammar.statement(cursor.skipLines());
    items.push(
      value ? { kind: 'assignment', span: cursor.spanFrom(entryStart), target, operator: '=', value } : target,
    );
  }
  cursor.expect('}');
  return { kind: 'table', span: cursor.spanFrom(start), items };
}

/** The members, method calls and indexes that follow `target` with no space between. */
export function readAccess(cursor: Cursor, target: Node, start: number, mode: 'expression' | 'argument'): Node {
  const steps: MemberAccess['steps'] = [];
  while (!cursor.isAfterGap) {
    if (cursor.take(INDEX_START)) {
      const member = cursor.nested(() => readExpression(cursor.skipLines()));
      if (member) steps.push({ member });
      cursor.expect(']');
    } else if (cursor.take(mode === 'expression' ? MEMBER_OPERATOR : MEMBER_OPERATOR_IN_ARGUMENT)) {
      const member = readToken(cursor.skipLines(), SIMPLE_NAME) ?? readPrimary(cursor);
      if (member) steps.push({ member, args: readMethodArguments(cursor) });
      else cursor.flagError();
    } else {
      break;
    }
  }
  return steps.length === 0 ? target : { kind: 'access', span: cursor.spanFrom(start), target, steps };
}

function readMethodArguments(cursor: Cursor): Node[] | undefined {
  const block = readBlock(cursor);
  return block ? [block] : readParenthesized(cursor, () => readExpression(cursor, 'separator'));
}

/** Items between commas, in parentheses. */
export function readParenthesized(cursor: Cursor, readItem: () => Node | undefined): Node[] | undefined {
  if (!cursor.take('(')) return undefined;
  const items: Node[] = [];
  cursor.nested(() => {
    do {
      cursor.skipLines();
      const item = readItem();
      if (item) items.push(item);
    } while (cursor.takeOnAnyLine(','));
  });
  cursor.expect(')');
  return items;
}

/** `target = expression`, or `target` alone. */
export function readDefault(cursor: Cursor, target: Node | undefined, start: number): Node | undefined {
  const value = target && cursor.takeOnAnyLine('=') && readExpression(cursor.skipLines(), 'separator');
  return target && value ? { kind: 'assignment', span: cursor.spanFrom(start), target, operator: '=', value } : target;
}

const TYPE_NAME = /[\w.+`\\\xc0-\u1fff]*/y;
/** What may follow a name and stand between its brackets: more generic arguments, array ranks, or an assembly. */
const TYPE_LIST = /\s*(?:,[\w\s.,+`=-]*)?/y;

export function readType(cursor: Cursor): TypeName | undefined {
  const start = cursor.at;
  if (!cursor.take('[')) return undefined;
  const name = cursor.skipLines().take(TYPE_NAME)?.toLowerCase() ?? '';
  for (cursor.take(TYPE_LIST); cursor.next === '['; cursor.take(TYPE_LIST)) cursor.nested(() => readType(cursor));
  const args = readParenthesized(cursor, () => readAttributeArgument(cursor)) ?? [];
  cursor.expect(']');
  return { kind: 'type', span: cursor.spanFrom(start), name, args };
}

function readAttributeArgument(cursor: Cursor): Node | undefined {
  const start = cursor.at;
  return readExpression(cursor, 'separator') ?? readDefault(cursor, readToken(cursor, SIMPLE_NAME), start);
}
