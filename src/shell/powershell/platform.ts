// Recognises PowerShell's tests of the operating system: `$IsLinux`, `$env:OS -eq 'Windows_NT'` and the like.
import { and, LONGEST_CONDITION, namesWindows, not, or, type Truth } from '../platform.ts';
import type { Node, Operation } from './syntax/nodes.ts';

/** Windows PowerShell has no `$IsWindows`, but whoever tests it means the system. */
const SYSTEM_FLAG = /^\$(?:[\w:]+[.:])?is(linux|macos|osx|unix|windows)$|::isosplatform\((.*)\)$|::is(\w+)\(\)$/i;
const SYSTEM_NAME = /^"?\$\{?env:(?:runner_)?os\}?"?$|(?:psversiontable|osversion)\.(?:platform|os)$/i;
const LINUX_FILE_TEST =
  /^test-path +(?:-(?:literal)?path +)?["']?\/(?:proc\b|sys\b|\.dockerenv|etc\/[\w-]+[-_](?:release|version))/i;

export function truthOf(node: Node | undefined): Truth {
  if (!node || node.span.text.length > LONGEST_CONDITION) return undefined;
  if (node.kind === 'group') return node.body.length === 1 ? truthOf(node.body[0]) : undefined;
  if (node.kind === 'operation') return operationTruth(node);
  if (node.kind === 'call') return LINUX_FILE_TEST.test(node.span.text) ? false : undefined;
  const isValue = node.kind === 'variable' || node.kind === 'access';
  const names = isValue ? SYSTEM_FLAG.exec(node.span.text) : undefined;
  return names ? namesWindows(names.slice(1).join('')) : undefined;
}

/** `-and` and `-or` bind last, equally, and from the left. */
function operationTruth(operation: Operation): Truth {
  const { operators, operands } = operation;
  const last = operators.findLastIndex((operator) => operator === '-and' || operator === '-or');
  if (last >= 0) {
    const part = (from: number, to: number): Truth =>
      operationTruth({ ...operation, operators: operators.slice(from, to), operands: operands.slice(from, to + 1) });
    return (operators[last] === '-and' ? and : or)(part(0, last), part(last + 1, operators.length));
  }
  const [operator, another] = operators;
  const [left, right] = operands;
  if (!operator) return truthOf(left);
  if (another || !left) return undefined;
  if (!right) return operator === 'prefix!' || operator === 'prefix-not' ? not(truthOf(left)) : undefined;
  const truth = equalityTruth(left, right) ?? equalityTruth(right, left);
  return /^-(?:ne|notlike|notmatch)$/.test(operator)
    ? not(truth)
    : /^-(?:eq|like|match)$/.test(operator)
      ? truth
      : undefined;
}

function equalityTruth(subject: Node, { span: { text } }: Node): Truth {
  if (SYSTEM_NAME.test(subject.span.text)) return namesWindows(text);
  return /^\$true$/i.test(text) ? truthOf(subject) : /^\$false$/i.test(text) ? not(truthOf(subject)) : undefined;
}

/** Whether Windows never gets past the statement, as with `if (-not $IsLinux) { return }`. */
export function leavesOnWindows(statement: Node): boolean {
  if (statement.kind !== 'control' || statement.keyword !== 'if') return false;
  const [condition, block] = statement.parts;
  const last = block?.kind === 'block' ? block.body.at(-1) : undefined;
  return last?.kind === 'control' && /^(?:return|exit|throw)$/.test(last.keyword) && truthOf(condition) === true;
}
