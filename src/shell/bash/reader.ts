// Follows a Bash script in running order. It takes every branch, since any of them may run.
// One that is for another operating system is marked so, and what it sets is forgotten.
import {
  type AndOr,
  type Case,
  type For,
  forEachChild,
  type If,
  type ParsedScript,
  type Pipeline,
  type Select,
  type SyntaxNode,
} from 'unbash';
import { BudgetExhausted, COST } from '../budget.ts';
import type { Reader, Script, Word } from '../model.ts';
import { and, not, or, type Truth } from '../platform.ts';
import { stored } from './builtins.ts';
import { expandArgument, followSubstitutions } from './expand.ts';
import { defineFunction, readIfUncalled } from './functions.ts';
import { parseInPieces } from './parse.ts';
import { isSystemName, itemTruth, leavesOnWindows, truthOf } from './platform.ts';
import { BashScope, UNKNOWN_VALUE } from './scope.ts';
import { bind, type BashSession } from './session.ts';
import { recordRedirects, redirectsOf, runSimpleCommand } from './simple-command.ts';

export function readBash(script: Script, reader: Reader): void {
  const scope = new BashScope(
    script,
    script.args?.slice(1).map((word) => stored(word)),
  );
  const session: BashSession = {
    script,
    reader,
    scope,
    functions: new Map(),
    written: new Map(),
    sourcing: [],
    repeats: 1,
    walk,
    walkText,
  };
  walkText(session);
  for (const shellFunction of session.functions.values()) readIfUncalled(shellFunction);
}

function walkText(session: BashSession): void {
  const { script } = session;
  let hasLeft = false;
  for (const { parsed, offset } of parseInPieces(script.text, (work) => session.reader.spend(work))) {
    const locate: Script['locate'] = (start, end) => script.locate(offset + start, offset + end);
    const piece = { ...session, script: { ...script, locate } };
    if (hasLeft) forOtherSystem(piece, () => walkScript(parsed, piece));
    else walkScript(parsed, piece);
    hasLeft ||= parsed.commands.some((statement) => leavesOnWindows(statement, piece));
  }
}

function walkScript({ commands, errors, pos, end }: ParsedScript, session: BashSession): Word | undefined {
  if (errors?.some(({ message }) => message.includes('nesting depth'))) throw new BudgetExhausted();
  const [error] = errors ?? [];
  if (error) {
    // The parser may drop anything from the statement that it stumbled in onwards.
    const start = commands.findLast((statement) => statement.pos <= error.pos)?.pos ?? pos;
    session.reader.flag('special-construct', session.script.locate(start, Math.max(end, error.pos)));
  }
  if (commands.length === 1 && commands[0]) return walk(commands[0], session);
  walkStatements(commands, session);
  return undefined;
}

function walkStatements(statements: readonly SyntaxNode[], session: BashSession): void {
  for (const [index, statement] of statements.entries()) {
    walk(statement, session);
    if (!leavesOnWindows(statement, session)) continue;
    return forOtherSystem(session, () => {
      for (const rest of statements.slice(index + 1)) walk(rest, session);
    });
  }
}

function forOtherSystem({ reader, scope }: BashSession, walkIt: () => void): void {
  reader.forOtherSystem(() => scope.inSubshell(walkIt));
}

function walkBranch(node: SyntaxNode, isTaken: Truth, session: BashSession): void {
  if (isTaken === false) forOtherSystem(session, () => walk(node, session));
  else walk(node, session);
}

function walkIf(node: If, session: BashSession): void {
  let isReached: Truth = true;
  for (const { clause, then } of [node, ...node.elif]) {
    const truth = truthOf(clause, session);
    walkBranch(clause, isReached, session);
    walkBranch(then, and(isReached, truth), session);
    isReached = and(isReached, not(truth));
  }
  if (node.else) walkBranch(node.else, isReached, session);
}

function walkCase(node: Case, session: BashSession): void {
  if (!isSystemName(node.word, session)) return walkChildren(node, session);
  walk(node.word, session);
  let isReached: Truth = true;
  for (const item of node.items) {
    walkBranch(item, and(isReached, itemTruth(item)), session);
    isReached = and(isReached, not(itemTruth(item)));
  }
}

function walkAndOr({ commands, operators }: AndOr, session: BashSession): void {
  let status: Truth = true;
  for (const [index, command] of commands.entries()) {
    const isOr = operators[index - 1] === '||';
    walkBranch(command, isOr ? not(status) : status, isOr ? { ...session, isFallback: true } : session);
    status = (isOr ? or : and)(status, truthOf(command, session));
  }
}

function walk(node: SyntaxNode, session: BashSession, stdin?: Word): Word | undefined {
  const { reader, scope } = session;
  reader.spend(COST.token);
  switch (node.type) {
    case 'Command':
      return runSimpleCommand(node, session, stdin);
    case 'Script':
      return reader.nested(() => scope.inSubshell(() => walkScript(node, session)));
    case 'Statement':
      return node.background ? scope.inSubshell(() => walk(node.command, session)) : walk(node.command, session);
    case 'Pipeline':
      return walkPipeline(node, session);
    default:
      walkCompound(node, session);
      return undefined;
  }
}

function walkCompound(node: SyntaxNode, session: BashSession): void {
  const { reader, scope, script } = session;
  switch (node.type) {
    case 'Function':
      return defineFunction(node, session);
    case 'Redirected':
      recordRedirects(script.locate(node.pos, node.end), redirectsOf(node.redirects, session).redirects, session);
      return walkCompound(node.command, session);
    case 'AndOr':
      return walkAndOr(node, session);
    case 'CompoundList':
      return walkStatements(node.commands, session);
    case 'CaseItem':
      return walkChildren(node, session);
    case 'If':
      return reader.nested(() => walkIf(node, session));
    case 'Case':
      return reader.nested(() => walkCase(node, session));
    case 'BraceGroup':
      return reader.nested(() => walkChildren(node, session));
    case 'Subshell':
    case 'Coproc':
      return reader.nested(() => scope.inSubshell(() => walkChildren(node, session)));
    case 'While':
    case 'ArithmeticFor':
      return reader.nested(() => walkLoop(node, session));
    case 'For':
    case 'Select':
      return reader.nested(() => walkFor(node, session));
    default:
      return followSubstitutions(node, session);
  }
}

function walkChildren(node: SyntaxNode, session: BashSession): void {
  forEachChild(node, (child) => walk(child, session));
}

function walkPipeline({ commands }: Pipeline, session: BashSession): Word | undefined {
  let output: Word | undefined;
  for (const command of commands) {
    const run = (): Word | undefined => walk(command, session, output);
    output = commands.length > 1 ? session.scope.inSubshell(run) : run();
  }
  return output;
}

/** A loop is followed round by round only while that stays this cheap, counting the loops around it. */
const MOST_UNROLLED_CHARACTERS = 16 * 1024;

function isCheapToRepeat({ pos, end }: SyntaxNode, rounds: number, { repeats }: BashSession): boolean {
  return (end - pos) * rounds * repeats <= MOST_UNROLLED_CHARACTERS;
}

/** An export at the end of a body reaches the start of the next round. */
function walkLoop(node: SyntaxNode, session: BashSession): void {
  const { size } = session.scope.env;
  walkChildren(node, session);
  if (session.scope.env.size <= size || !isCheapToRepeat(node, 2, session)) return;
  session.reader.spend(node.end - node.pos);
  walkChildren(node, { ...session, repeats: session.repeats * 2 });
}

function walkFor({ name, wordlist, body }: For | Select, session: BashSession): void {
  const values = wordlist?.flatMap((word) => expandArgument(word, session)).map((word) => stored(word)) ?? [];
  const isUnrolled = values.length === 1 || (values.length > 1 && isCheapToRepeat(body, values.length, session));
  const rounds = isUnrolled ? values : [UNKNOWN_VALUE];
  session.reader.spend((rounds.length - 1) * (body.end - body.pos));
  for (const value of rounds) {
    bind(session, name.value, [value], { scope: 'shell', setBy: session.script.locate(name.pos, name.end) });
    const inner = { ...session, repeats: session.repeats * rounds.length };
    if (rounds.length > 1) walk(body, inner);
    else walkLoop(body, inner);
  }
}
