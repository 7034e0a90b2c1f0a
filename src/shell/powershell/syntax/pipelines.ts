// Argument mode: commands, their arguments and redirects, and the pipelines and chains made of them.
import { UNKNOWN } from '../../model.ts';
import type { Cursor } from './cursor.ts';
import { readAccess, readExpression, readList, readPrimary } from './expressions.ts';
import type { Call, Node, Redirection } from './nodes.ts';
import { readBareWord, readToken, readVariable } from './text.ts';

const CHAIN_OPERATOR = /&&|\|\|/y;
const PIPE = /\|(?!\|)/y;
const ASSIGNMENT_OPERATOR = /(?:[-\u2013-\u2015+*/%]|\?\?)?=/y;
const CALL_OPERATOR = /&(?!&)|\.(?=[\s&(),;{|}$'"]|$)/y;
const REDIRECT_OPERATOR = /[1-6*]?>(?:&[12]|>)?/y;
/** Nothing in it is expanded or escaped, and a dot ends it. With a quote in it, it is an ordinary word. */
const PARAMETER = /[-\u2013-\u2015][a-z_?\xc0-\u1fff][^\s&(),;{|}.[:'"\u2018-\u201e]*(?::|(?=[\s&(),;{|}.[]|$))/iy;
/** These are words by themselves, whatever follows. */
const LONE_SIGN = /[\]<]|\.(?=[$'"])/y;
const PRIMARY_START = /[({'"\u2018-\u201e]|[$@]\(|@[{'"\u2018-\u201e]/y;
const ENDS_VARIABLE = /[.[=]|::/y;

export function readChain(cursor: Cursor): Node | undefined {
  const start = cursor.at;
  const links = readJoined(cursor, readPipeline, () => cursor.skipSpaces().take(CHAIN_OPERATOR));
  return links.length > 1 ? { kind: 'control', span: cursor.spanFrom(start), keyword: '&&', parts: links } : links[0];
}

function readPipeline(cursor: Cursor): Node | undefined {
  const start = cursor.at;
  const items = readJoined(cursor, readStage, () => cursor.takeOnAnyLine(PIPE));
  if (items.slice(1).some(({ kind }) => kind !== 'call')) cursor.flagError();
  return items.length > 1 ? { kind: 'pipeline', span: cursor.spanFrom(start), items } : items[0];
}

function readJoined(cursor: Cursor, read: (cursor: Cursor) => Node | undefined, takeJoint: () => unknown): Node[] {
  const first = read(cursor);
  const nodes = first ? [first] : [];
  while (first && takeJoint()) {
    const next = read(cursor.skipLines());
    if (next) nodes.push(next);
    else cursor.flagError();
  }
  return nodes;
}

function readStage(cursor: Cursor): Node | undefined {
  const start = cursor.at;
  const source = readExpression(cursor);
  if (!source) return readCall(cursor);
  const operator = cursor.skipSpaces().take(ASSIGNMENT_OPERATOR);
  if (operator) {
    const value = cursor.nested(() => cursor.source.grammar.statement(cursor.skipLines()));
    if (value) return { kind: 'assignment', span: cursor.spanFrom(start), target: source, operator, value };
    cursor.flagError();
  }
  const redirects: Redirection[] = [];
  while (readRedirectInto(redirects, cursor.skipSpaces()));
  return redirects.length === 0 ? source : { kind: 'redirected', span: cursor.spanFrom(start), source, redirects };
}

function readCall(cursor: Cursor): Call | undefined {
  const start = cursor.at;
  const operator = cursor.take(CALL_OPERATOR) as Call['operator'];
  if (cursor.skipSpaces().sees(REDIRECT_OPERATOR)) cursor.flagError();
  const name = readArgument(cursor);
  if (!name) {
    if (operator) cursor.flagError();
    return undefined;
  }
  const args: Node[] = [];
  const redirects: Redirection[] = [];
  for (;;) {
    if (cursor.skipSpaces().take(STOP_PARSING)) readVerbatimInto(args, cursor, start);
    if (readRedirectInto(redirects, cursor)) continue;
    // PowerShell has no input redirect, so this is an error, or a Bash here-document.
    if (cursor.next === '<') cursor.flagError();
    const argument = readParameter(cursor) ?? readList(cursor, readArgument);
    if (!argument) return { kind: 'call', span: cursor.spanFrom(start), operator, name, args, redirects };
    args.push(argument);
  }
}

function readParameter(cursor: Cursor): Node | undefined {
  const start = cursor.at;
  const name = readToken(cursor, PARAMETER);
  if (!name?.span.text.endsWith(':')) return name;
  const value = readList(cursor.skipSpaces(), readArgument);
  if (!value) cursor.flagError();
  return value ? { kind: 'parameter', span: cursor.spanFrom(start), name, value } : name;
}

export function readArgument(cursor: Cursor): Node | undefined {
  const start = cursor.at;
  const primary = cursor.sees(PRIMARY_START) ? readPrimary(cursor) : readVariable(cursor);
  if (!primary && cursor.isAtWordEnd) return undefined;
  if (!primary && cursor.next === '@') cursor.flagError();
  if (!primary) return readToken(cursor, PARAMETER) ?? readToken(cursor, LONE_SIGN) ?? readBareWord(cursor);
  if (primary.kind !== 'variable' || cursor.isAtWordEnd || cursor.sees(ENDS_VARIABLE)) {
    return readAccess(cursor, primary, start, 'argument');
  }
  // `$dir\a.txt` is one word, which only starts with a variable.
  cursor.moveTo(start);
  return readBareWord(cursor);
}

/** Returns whether there was a redirect. One that merges streams adds nothing. */
function readRedirectInto(redirects: Redirection[], cursor: Cursor): boolean {
  const start = cursor.at;
  const operator = cursor.take(REDIRECT_OPERATOR);
  if (!operator || operator.includes('&')) return operator !== undefined;
  const target = readArgument(cursor.skipSpaces());
  if (target) redirects.push({ span: cursor.spanFrom(start), isStdout: /^[1*>]/.test(operator), target });
  else cursor.flagError();
  return true;
}

const STOP_PARSING = /(['"]?)--%\1(?=[\s&(),;{|}]|$)/y;
const VERBATIM_SPACE = /[^\S\r\n]+/y;
const VERBATIM_PIECE = /[^\s|&"\u201c-\u201e]+|&(?!&)|["\u201c-\u201e][^\r\n"\u201c-\u201e]*["\u201c-\u201e]?/y;

/** After `--%`, the program itself splits the line and `%NAME%` is expanded, so these words are only a guess. */
function readVerbatimInto(args: Node[], cursor: Cursor, callStart: number): void {
  for (;;) {
    cursor.take(VERBATIM_SPACE);
    const start = cursor.at;
    while (cursor.take(VERBATIM_PIECE));
    if (cursor.at === start) return cursor.flagUnmodelled(callStart);
    const span = cursor.spanFrom(start);
    args.push({
      kind: 'text',
      span,
      quoting: 'bare',
      parts: [span.text.replaceAll('"', '').replace(/%\w+%/g, UNKNOWN)],
    });
  }
}
