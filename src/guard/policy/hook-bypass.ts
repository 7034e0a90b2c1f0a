import { isAtOrBelow } from '../../paths/windows-path.ts';
import { literalOutput } from '../../shell/literal-output.ts';
import { type Command, UNKNOWN, type Word } from '../../shell/model.ts';
import { hasOption, valuesOf } from '../../shell/options.ts';
import type { GuardContext } from '../context.ts';
import { parseCmdletArguments } from '../paths/cmdlet-arguments.ts';
import { actualPath, type PathUse } from '../paths/uses.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';
import { mayRunGit } from '../unreadable.ts';

export const hookBypass: Rule = {
  kind: 'policy',
  level: 'off',
  summary: 'Literal text written into a project file from the shell',
  check,
  riskInUnread: mayRunGit,
};

function check({ commands, paths, context }: Analysis): Hit[] {
  const storing = new Set(commands.filter(storesLiteralText));
  const targets = new Set(commands.map(literalTarget));
  const getsLiteralText = ({ command, word, isRedirect }: PathUse): boolean =>
    isRedirect ? targets.has(word) : command !== undefined && storing.has(command);
  return paths
    .filter((use) => use.access === 'write' && getsLiteralText(use) && isProjectFile(use, context))
    .map(({ word, path }) => ({
      span: word,
      message: `Writing ${shown(path)} from the shell skips the hooks on the agent's file tools. Use Write or Edit.`,
    }));
}

function literalTarget(command: Command): Word | undefined {
  const output = command.redirects.findLast(({ isStdout }) => isStdout);
  return output && isLiteral(literalOutput(command)) ? output.target : undefined;
}

function storesLiteralText(command: Command): boolean {
  const { program, stdin } = command;
  if (/^(?:tee|tee-object)$/.test(program)) return isLiteral(stdin);
  if (!/^(?:set-content|add-content|out-file|new-item)$/.test(program)) return false;
  const parsed = parseCmdletArguments(command);
  // New-Item takes text only by name, and a link's value is its target.
  const isLink = valuesOf(parsed, '-itemtype -type').some(({ value }) => /link|junction/i.test(value));
  const afterTarget = parsed.operands.slice(hasOption(parsed, '-path -literalpath -filepath') ? 0 : 1);
  const texts = [stdin, ...valuesOf(parsed, '-value -inputobject'), ...(program === 'new-item' ? [] : afterTarget)];
  return !isLink && texts.some(isLiteral);
}

/** Not `$!` or `$(date)` alone. */
function isLiteral(text: Word | undefined): boolean {
  return text !== undefined && text.value !== UNKNOWN;
}

function isProjectFile(use: PathUse, { cwd, hostCwd }: GuardContext): boolean {
  if (/^(?:nul|-)$/i.test(use.path) || use.path.startsWith(UNKNOWN)) return false;
  const actual = actualPath(use);
  if (cwd) return actual !== undefined && isAtOrBelow(cwd, actual);
  return !/^(?:[/\\~]|\.\.[/\\]|\w+:)/.test(use.path) || (hostCwd !== undefined && use.path.startsWith(`${hostCwd}/`));
}
