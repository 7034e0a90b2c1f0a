// Lets a hook pass an ordinary call without loading a parser, so it must import nothing heavy.
import { SUPPRESSORS } from '../shell/variables.ts';
import { enabledRules, type RuleName } from './catalogue.ts';
import type { GuardSettings, ShellCall, ToolCall } from './context.ts';

const LONGEST_PLAIN_TEXT = 2000;

/** Each level of nesting takes a word or an operator at least, so fewer than this cannot reach the budget. */
const MOST_PLAIN_WORDS = 60;

/** Syntax that can make a command do something that its text does not spell. */
const INDIRECTION = {
  bash: /[$`\\{\0]|\(\s*\)|\b(?:do|eval|source|trap|printf|cmd|pwsh|powershell)\b|(?<![\w.])\.[ \t]+(?!&&)(?:--\s|[^\s|;-])/i,
  powershell: /[$`({\0]|--%|\.ps1|\b(?:(?:ba|da|z|k|pw)?sh|env|cmd|powershell|iex|invoke-expression|start|saps)\b/i,
};

const QUOTES = /['"\u2018-\u201e]/g;
const POSIX_DRIVE = /[/\\][a-z]\b|~/i;

/** In Bash, a drive path is converted unless it is quoted oddly, holds one of these, or is inside a program's code. */
const BLOCKS_CONVERSION = /['"*?[\]:]|@@|\/~/;
const LEADING_CD = /^cd [\w/.-]+ *(?:&&|;)/;

const always = (): boolean => true;

/** For each rule, what plain text must hold, once its quotes are gone, for the rule to fire. */
const TRIGGERS: Record<RuleName, (text: string, call: ShellCall) => boolean> = {
  'exported-suppressor': (text) => /msys/i.test(text),
  'unconverted-path': (text, { shell, command }) =>
    shell === 'bash' && !/msys/i.test(text)
      ? POSIX_DRIVE.test(text.replace(LEADING_CD, '')) && BLOCKS_CONVERSION.test(command)
      : POSIX_DRIVE.test(text),
  'drive-root-tmp': (text) => /tmp|~/i.test(text),
  'nul-redirect': (text) => /nul\b/i.test(text),
  // A backslash in Bash is indirection.
  'backslash-path': () => false,
  'phantom-removal': (text) => /\b(?:rm|rmdir|rd|ri|del|erase|remove-item|rimraf)\b/i.test(text),
  'worktree-prune': (text) => text.includes('prune'),
  'mangled-argument': (text) => /:[./]/.test(text),
  'worktree-inside-repo': (text) => text.includes('worktree'),
  // These also refuse what cannot be parsed, which only a parser can tell.
  'dangerous-git': always,
  'no-verify': always,
  'commit-convention': always,
  'noncanonical-commit': always,
  'hook-bypass': always,
};

/** False only when `judge` is sure to allow the call with no finding. */
export function mayFire(call: ToolCall, settings: GuardSettings): boolean {
  const rules = enabledRules(settings);
  if (rules.length === 0) return false;
  if ('filePath' in call) return /(?:^|[/\\:])(?:[a-z]|tmp)(?:[/\\]|$)/i.test(call.filePath);
  const { shell, command } = call;
  if (command.length > LONGEST_PLAIN_TEXT || (command.match(/\w+|[([!+,-]/g)?.length ?? 0) > MOST_PLAIN_WORDS)
    return true;
  if (SUPPRESSORS.some((name) => settings.env[name] !== undefined)) return true;
  const text = command.replace(QUOTES, '');
  return rules.some((rule) => TRIGGERS[rule](text, call)) || INDIRECTION[shell].test(text);
}
