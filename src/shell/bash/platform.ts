// Recognises Bash's tests of the operating system: `[[ $OSTYPE == linux* ]]`, `case "$(uname)" in` and the like.
import type { Word as BashWord, CaseItem, SyntaxNode } from 'unbash';
import { and, LONGEST_CONDITION, namesWindows, not, or, type Truth } from '../platform.ts';
import type { BashSession } from './session.ts';

const SYSTEM_NAME = /(?:\$\(|`)\s*uname\b(?! -[arvn])|\$\{?(?:OSTYPE|RUNNER_OS|MSYSTEM)\b/;

/** Whether the word gives the system's name, itself or through a variable that the script set. */
export function isSystemName({ text }: BashWord, { scope, reader }: BashSession): boolean {
  if (!reader.isOnWindows || text.length > LONGEST_CONDITION) return false;
  const name = /^"?\$\{?(\w+)/.exec(text)?.[1];
  const value = name === undefined ? undefined : scope.get(name)?.elements[0];
  if (!value) return name === 'OS' || SYSTEM_NAME.test(text);
  return (value.origins ?? []).some((origin) => SYSTEM_NAME.test(origin.text.slice(0, LONGEST_CONDITION)));
}

export function truthOf(node: SyntaxNode | undefined, session: BashSession): Truth {
  if (!node || node.end - node.pos > LONGEST_CONDITION) return undefined;
  switch (node.type) {
    case 'CompoundList':
      return truthOf(node.commands.at(-1), session);
    case 'Statement':
      return truthOf(node.command, session);
    case 'AndOr':
      return node.commands
        .map((command) => truthOf(command, session))
        .reduce((left, right, index) => (node.operators[index - 1] === '&&' ? and : or)(left, right));
    case 'Pipeline': {
      const truth = node.commands.length === 1 ? truthOf(node.commands[0], session) : grepTruth(node, session);
      return node.prefixes.some(({ type }) => type === 'Negation') ? not(truth) : truth;
    }
    case 'TestCommand':
    case 'TestGroup':
      return truthOf(node.expression, session);
    case 'TestLogical':
      return node.operands.map((operand) => truthOf(operand, session)).reduce(node.operator === '&&' ? and : or);
    case 'TestNot':
      return node.negations.length % 2 ? not(truthOf(node.operand, session)) : truthOf(node.operand, session);
    case 'TestBinary':
      return compare(node.left, node.operator, node.right, session);
    case 'Command': {
      if (node.name?.text !== '[' && node.name?.text !== 'test') return undefined;
      const [left, operator, right, ...rest] = node.suffix.filter((word) => word.type === 'Word');
      return left && operator && right && rest.length < 2 ? compare(left, operator.text, right, session) : undefined;
    }
    default:
      return undefined;
  }
}

function compare(left: BashWord, operator: string, right: BashWord, session: BashSession): Truth {
  const pattern = isSystemName(left, session) ? right : isSystemName(right, session) ? left : undefined;
  const truth = pattern && namesWindows(pattern.text);
  return operator === '!=' ? not(truth) : operator.startsWith('=') ? truth : undefined;
}

function grepTruth({ pos, end }: SyntaxNode, { script, reader }: BashSession): Truth {
  const pattern = /^(?:! )?uname(?: -\w)? ?\| ?grep (?!-\w*v)(.*)/.exec(script.locate(pos, end).text)?.[1];
  return pattern && reader.isOnWindows ? namesWindows(pattern) : undefined;
}

export function itemTruth({ pattern }: CaseItem): Truth {
  return pattern.map(({ text }) => namesWindows(text)).reduce(or, false);
}

/** Whether Windows never gets past the statement, as with `[ "$(uname)" = Linux ] || exit`. */
export function leavesOnWindows(node: SyntaxNode | undefined, session: BashSession, isDecided = false): boolean {
  switch (node?.type) {
    case 'Statement':
      return leavesOnWindows(node.command, session, isDecided);
    case 'Command':
      return isDecided && (node.name?.text === 'exit' || node.name?.text === 'return');
    case 'BraceGroup':
      return leavesOnWindows(node.body.commands.at(-1), session, isDecided);
    case 'If':
      return truthOf(node.clause, session) === true && leavesOnWindows(node.then.commands.at(-1), session, true);
    case 'AndOr': {
      const [test, action, more] = node.commands;
      const isTaken = !more && truthOf(test, session) === (node.operators[0] === '&&');
      return isTaken && leavesOnWindows(action, session, true);
    }
    default:
      return false;
  }
}
