// Walks the syntax in running order. Every branch is taken, and the last assignment that Windows may reach wins.
import { and, not, type Truth } from '../platform.ts';
import { evaluateAssignment } from './assignments.ts';
import { evaluateCall, evaluateRedirected, runFunction } from './calls.ts';
import { evaluateAccess } from './methods.ts';
import { truthOf } from './platform.ts';
import type { Session } from './session.ts';
import type { Control, Enclosed, FunctionDefinition, Node, Operation, Sequence, Text } from './syntax/nodes.ts';
import {
  flatten,
  formatted,
  NOTHING,
  storedBy,
  stringAt,
  sum,
  textOf,
  unknownAt,
  type Value,
  wordAt,
} from './values.ts';

export function evaluate(node: Node, session: Session, input?: Value): Value {
  switch (node.kind) {
    case 'text':
      return evaluateString(node, session);
    case 'variable':
      return session.substitute(session.lookUp(node.name, node.span), node.span);
    case 'call':
      return evaluateCall(node, session, input);
    case 'redirected':
      return evaluateRedirected(node, session);
    case 'pipeline':
      return evaluatePipeline(node, session);
    case 'access':
      return evaluateAccess(node, session);
    case 'operation':
      return evaluateOperation(node, session);
    case 'assignment':
      return evaluateAssignment(node, session);
    case 'list':
      return flatten(node.items.map((item) => session.evaluate(item)));
    case 'table':
      return evaluateTable(node, session);
    case 'group':
      return evaluateGroup(node, session);
    case 'block':
      return evaluateBlock(node, session);
    case 'control':
      return evaluateControl(node, session);
    case 'function':
      return defineFunction(node, session);
    case 'parameters':
      return declareParameters(node, session);
    case 'parameter':
      return session.evaluate(node.value);
    case 'type':
      for (const argument of node.args) session.evaluate(argument);
      return unknownAt(node.span);
  }
}

const VERBATIM_START = /^@?['\u2018-\u201b]/;

function evaluateString({ span, parts, quoting }: Text, session: Session): Value {
  if (quoting === 'here-string') session.openHereStrings++;
  const values = parts.map((part) => (typeof part === 'string' ? part : session.evaluate(part)));
  if (quoting === 'here-string') session.openHereStrings--;
  const text = values.map((value) => (typeof value === 'string' ? value : textOf(value))).join('');
  const substituted = values.filter((value) => typeof value !== 'string');
  const word = wordAt(span, text, flatten(substituted).items);
  // A backtick meant as Markdown is eaten as an escape, which changes the text as a substitution does.
  // One that only protects a backtick, a dollar sign or a quote is meant.
  const hasEscape =
    quoting !== 'bare' && !VERBATIM_START.test(span.text) && span.text.replace(/`[`$"]/g, '').includes('`');
  if (substituted.length > 0 || hasEscape) word.expands = true;
  return { items: [word], isUncertain: substituted.some(({ isUncertain }) => isUncertain) };
}

function evaluatePipeline({ items: stages }: Sequence, session: Session): Value {
  let value: Value | undefined;
  for (const stage of stages) {
    if (value && stage.kind === 'call' && stage.args.some(({ kind }) => kind === 'block')) {
      const input = value;
      forEachItem('_', input, stage, session, () => session.evaluate(stage, input));
      value = unknownAt(stage.span);
    } else {
      value = session.evaluate(stage, value);
    }
  }
  return value ?? NOTHING;
}

/** Walks a loop's body once for each item, or once in all with the variable unknown. */
function forEachItem(name: string, { items }: Value, { span }: Node, session: Session, walk: () => void): void {
  const turns = items.length > 0 && session.mayReplay(span, items.length - 1) ? items : unknownAt(span).items;
  for (const item of turns) {
    session.assign(name, { items: [item] }, item);
    walk();
  }
  session.assign(name, unknownAt(span), span);
}

const TRANSPARENT_OPERATOR = /^prefix(?:,|\[(?:string|string\[\]|array|ordered|hashtable|pscustomobject)\])$/;

function evaluateOperation({ span, operators, operands }: Operation, session: Session): Value {
  const [first = NOTHING, ...rest] = operands.map((operand) => session.evaluate(operand));
  const [second] = rest;
  if (!second) return operators.every((operator) => TRANSPARENT_OPERATOR.test(operator)) ? first : unknownAt(span);
  if (operators.every((operator) => operator === '+'))
    return rest.reduce((left, right) => sum(span, left, right), first);
  return operators.join() === '-f' ? formatted(span, first, second) : unknownAt(span);
}

function evaluateTable({ span, items }: Sequence, session: Session): Value {
  const entries = new Map<string, Value>();
  for (const item of items) {
    if (item.kind !== 'assignment') session.evaluate(item);
    else
      entries.set(
        textOf(session.evaluate(item.target)).toLowerCase(),
        storedBy(item.span, session.evaluate(item.value)),
      );
  }
  return { ...unknownAt(span), entries };
}

function evaluateGroup({ span, body }: Enclosed, session: Session): Value {
  const value = flatten(session.run(body));
  return span.text.startsWith('@') ? { ...value, isArray: true } : value;
}

/** Nothing tells whether or when a block will run, so it is taken to run where it is written. */
function evaluateBlock({ span, body }: Enclosed, session: Session): Value {
  session.maybe(() => session.run(body));
  return { ...stringAt(span, '{}'), isBlock: true };
}

const ALWAYS_RUNS = new Set(['try', 'begin', 'process', 'end']);

function evaluateControl({ span, keyword, parts }: Control, session: Session): Value {
  const [head, body] = parts;
  if (keyword === 'foreach' && head?.kind === 'assignment' && head.target.kind === 'variable' && body) {
    forEachItem(head.target.name, session.evaluate(head.value), body, session, () => session.evaluate(body));
    return unknownAt(span);
  }
  if (keyword === 'if') return evaluateIf(parts, session) ?? unknownAt(span);
  for (const part of parts) {
    if (part.kind !== 'block') session.evaluate(part);
    else if (ALWAYS_RUNS.has(keyword)) session.run(part.body);
    else session.maybe(() => session.run(part.body));
  }
  return unknownAt(span);
}

/** `$dir = if (…) { a } else { b }` is taken for `a`, unless that is for another system. */
function evaluateIf(parts: readonly Node[], session: Session): Value | undefined {
  let output: Value | undefined;
  let isReached: Truth = true;
  let truth: Truth = true;
  for (const part of parts) {
    if (part.kind !== 'block') {
      session.branch(isReached, () => session.evaluate(part));
      truth = truthOf(part);
      continue;
    }
    const isTaken = and(isReached, truth);
    const value = session.branch(isTaken, () => flatten(session.maybe(() => session.run(part.body))));
    if (isTaken !== false) output ??= value;
    isReached = and(isReached, not(truth));
    truth = true;
  }
  return output?.items[0] && { ...output, isUncertain: true };
}

/** The body is read here as well as at each call, since the call may be in another file. */
function defineFunction({ name, body }: FunctionDefinition, session: Session): Value {
  const { cwd } = session;
  session.maybe(() => runFunction(body, session));
  session.cwd = cwd;
  session.functions.set(name, body);
  return NOTHING;
}

function declareParameters({ items }: Sequence, session: Session): Value {
  session.maybe(() => {
    for (const item of items) {
      if (item.kind === 'variable') session.assign(item.name, unknownAt(item.span), item.span);
      else session.evaluate(item);
    }
  });
  return NOTHING;
}
