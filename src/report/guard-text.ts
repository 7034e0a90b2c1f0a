import { counted } from '../collections/wording.ts';
import type { ListedRule } from '../guard/catalogue.ts';
import type { LintReport } from '../guard/lint/lint.ts';
import type { RuleFinding, Verdict } from '../guard/verdict.ts';
import { printable } from '../paths/printable.ts';
import { formatTable } from './format.ts';
import type { Style } from './terminal.ts';

const MOST_JUDGED_LINES = 10;
const LONGEST_JUDGED_LINE = 400;

/** The user's own shell may have changed a command on its way here. */
export function judgedLines(command: string, style: Style): string[] {
  const lines = command.trim().split(/\r?\n/);
  const shown = lines.slice(0, MOST_JUDGED_LINES).map((line) => {
    const start = line.slice(0, LONGEST_JUDGED_LINE);
    return printable(start.replaceAll('\t', ' ')) + (start === line ? '' : '…');
  });
  if (lines.length > shown.length) shown.push(`… and ${counted(lines.length - shown.length, 'more line')}`);
  return [...shown.map((line, index) => `${style.dim(index === 0 ? 'Judged:' : '       ')} ${line}`), ''];
}

const HOOK_ACTIONS = {
  warn: 'The hook would let it run, with a warning.',
  correct: 'The hook would correct it, and tell the agent why.',
  ask: 'The hook would ask you first, or warn where the agent cannot ask.',
  refuse: 'The hook would refuse it.',
};

export function verdictLines({ action, findings, flags }: Verdict, style: Style): string[] {
  const fix = findings.find((finding) => finding.fix)?.fix;
  return [
    ...(findings.length === 0 ? [`${style.green('allow')}  No rule objects.`] : []),
    ...findings.flatMap((finding) => [heading(finding, style), `  ${finding.message}`]),
    ...(flags.length > 0 ? [style.dim(`Part of it could not be read: ${flags.join(', ')}`)] : []),
    ...(action === 'allow' ? [] : ['', HOOK_ACTIONS[action]]),
    // Not indented: that would break a here-document when it is pasted.
    ...(fix ? [style.bold('Run this instead:'), ...fix.split('\n')] : []),
  ];
}

function heading({ level, rule }: RuleFinding, style: Style): string {
  return `${(level === 'deny' ? style.red : style.yellow)(level)}  ${style.bold(rule)}`;
}

export function ruleLines(rules: readonly ListedRule[], configFile: string): string[] {
  const rows = rules.map(({ name, level, defaultLevel, kind, summary }) => {
    return [name, level === defaultLevel ? level : `${level} (default ${defaultLevel})`, kind, summary];
  });
  return [
    ...formatTable([['Rule', 'Level', 'Kind', 'Fires on'], ...rows]),
    '',
    `Set a level under "rules" in ${printable(configFile)}`,
  ];
}

export function lintLines({ files, findings, suppressed, unread }: LintReport, style: Style): string[] {
  const refusals = findings.filter(({ level }) => level === 'deny').length;
  const totals = [
    `${counted(refusals, 'refusal')} and ${counted(findings.length - refusals, 'warning')} in ${counted(files, 'script')}`,
    ...(suppressed > 0 ? [`${suppressed} suppressed`] : []),
    ...(unread.length > 0 ? [`${counted(unread.length, 'part')} could not be read (--json says where)`] : []),
  ];
  const details = findings.flatMap((finding) => [
    `${printable(finding.file)}:${finding.line}:${finding.column}: ${heading(finding, style)}`,
    `  ${finding.message}`,
    ...(finding.fix?.split('\n') ?? []).map((line) => `  ${style.dim('fix:')} ${printable(line)}`),
    '',
  ]);
  return [...details, totals.join('; ')];
}
