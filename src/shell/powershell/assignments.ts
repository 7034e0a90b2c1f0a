import type { Span } from '../model.ts';
import type { Session } from './session.ts';
import { type MemberAccess, type Assignment, literalOf, type Node } from './syntax/nodes.ts';
import { storedBy, sum, unknownAt, type Value } from './values.ts';

const MOST_TABLE_ENTRIES = 64;

export function evaluateAssignment({ span, target, operator, value: source }: Assignment, session: Session): Value {
  const value = session.evaluate(source);
  const isPlain = operator === '=' || operator === '??=';
  const isSum = operator === '+=' && target.kind === 'variable';
  const result = isSum ? sum(span, session.lookUp(target.name, span), value) : isPlain ? value : unknownAt(span);
  assignTo(target, result, span, session);
  return unknownAt(span);
}

function assignTo(target: Node, value: Value, statement: Span, session: Session): void {
  if (target.kind === 'variable') {
    session.assign(target.name, value, statement);
  } else if (target.kind === 'list') {
    // `$a, $b = 1, 2`
    const isMatched = value.items.length === target.items.length;
    for (const [index, item] of target.items.entries()) {
      const share = isMatched ? { items: value.items.slice(index, index + 1) } : unknownAt(statement);
      assignTo(item, share, statement, session);
    }
  } else if (target.kind === 'operation') {
    // `[string]$name = …`, where any attributes come first.
    for (const operand of target.operands) assignTo(operand, value, statement, session);
  } else {
    session.evaluate(target);
    if (target.kind === 'access') assignMember(target, value, statement, session);
  }
}

/** `$table.Key = …`. After any other change to a part of it, the variable is unknown. */
function assignMember({ target, steps }: MemberAccess, value: Value, statement: Span, session: Session): void {
  if (target.kind !== 'variable') return;
  const { entries } = session.lookUp(target.name, statement);
  const key = steps.length === 1 && steps[0] ? literalOf(steps[0].member)?.toLowerCase() : undefined;
  const isFollowed = entries && key !== undefined && entries.size < MOST_TABLE_ENTRIES;
  const changed = isFollowed ? new Map(entries).set(key, storedBy(statement, value)) : undefined;
  session.assign(target.name, { items: unknownAt(statement).items, entries: changed }, statement);
}
