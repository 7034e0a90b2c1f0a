import { resolve } from 'node:path';
import { isOnDrive, toHostPath, toWindowsPath } from '../paths/drive-map.ts';
import { isPrintable } from '../paths/printable.ts';
import { FLAGS, type Flag } from '../shell/model.ts';
import { SUPPRESSORS } from '../shell/variables.ts';
import { CATALOGUE } from './catalogue.ts';
import type { GuardContext, ToolCall } from './context.ts';
import { applyEdits, type Edit } from './edits.ts';
import { type Objection, objectionsTo } from './objections.ts';
import { isRespelling, mayRunUnasked } from './respellings.ts';
import type { Analysis } from './rule.ts';
import { analyse, cleanScript } from './analysis.ts';
import { withWaivers } from './waivers.ts';

export type Decision = 'allow' | 'warn' | 'deny';

/** What the hook does. To `correct` is to run the findings' `fix` in place of the call; to `ask` is to ask the person. */
export type Action = 'allow' | 'warn' | 'correct' | 'ask' | 'refuse';

export interface RuleFinding {
  rule: Objection['rule'];
  level: Objection['level'];
  /** One printable line. */
  message: string;
  /**
   * The whole command, or a file tool's path, with every finding mended; so it is the same in each finding that has
   * one. It has been judged in turn, and no mistake is left in it. Null when only the author can say what was meant.
   */
  fix: string | null;
}

export interface Verdict {
  /** On the call as it is: the level of its gravest finding. */
  decision: Decision;
  action: Action;
  findings: RuleFinding[];
  flags: Flag[];
}

const MOST_FINDINGS_PER_RULE = 10;

/** Each round reads the whole command again, and nobody would paste a longer one back. */
const LONGEST_CORRECTED = 32 * 1024;
const MOST_WORK_CORRECTED = 300_000;
const MOST_ROUNDS = 5;
const MOST_EDITS_PER_ROUND = 1000;
const MOST_CORRECTIONS_PER_RULE = 200;

/** Judges one tool call. Nothing is run. */
export function judge(call: ToolCall, context: GuardContext): Verdict {
  const { linuxDrives, hostCwd = '/' } = context;
  if (!linuxDrives || !('filePath' in call) || /^(?:[a-z]:|\\)/i.test(call.filePath)) return judgeText(call, context);
  // A Linux path can make litter only where it leads onto a drive.
  const filePath = toWindowsPath(linuxDrives, resolve(hostCwd, call.filePath));
  if (!filePath) return { decision: 'allow', action: 'allow', findings: [], flags: [] };
  const verdict = judgeText({ filePath }, context);
  const onLinux = (fix: string | null): string | null =>
    fix && (isOnDrive({ path: fix }) ? (toHostPath(linuxDrives, fix) ?? null) : fix.replaceAll('\\', '/'));
  return { ...verdict, findings: verdict.findings.map((finding) => ({ ...finding, fix: onLinux(finding.fix) })) };
}

function judgeText(call: ToolCall, context: GuardContext): Verdict {
  const typed = 'filePath' in call ? call.filePath : call.command;
  const text = 'filePath' in call ? typed : cleanScript(typed);
  const isLong = text.length > LONGEST_CORRECTED;
  const seen = new Set<Flag>();
  let found: Objection[] = [];
  const weigh = (part: Analysis): void => {
    found = objectionsTo(part, MOST_FINDINGS_PER_RULE, found);
    for (const { flag } of part.unread) seen.add(flag);
  };
  const analysis = analyse(call, context, isLong ? weigh : undefined);
  weigh(analysis);
  // Of a long text only the last part is at hand, so only its last line can be told to be a comment.
  const objections = withWaivers(found, text, analysis, isLong ? text.trimEnd().lastIndexOf('\n') : 0);

  const fix = isLong || analysis.work > MOST_WORK_CORRECTED ? undefined : fixFor(call, { text, analysis, objections });
  const findings = objections.map(({ rule, level, message, correction }) => {
    return { rule, level, message, fix: (correction && fix?.text) ?? null };
  });
  const decision = findings[0]?.level ?? 'allow';
  // A line ending that was cleaned away would be a change that no rule asked for.
  const corrects = fix?.isPlain && text === typed && context.config.autoFix !== false;
  const asks = decision === 'warn' && objections.some(({ isWaived }) => isWaived);
  const action = corrects ? 'correct' : asks ? 'ask' : decision === 'deny' ? 'refuse' : decision;
  return { decision, action, findings, flags: FLAGS.filter((flag) => seen.has(flag)) };
}

interface Draft {
  text: string;
  analysis: Analysis;
  objections: Objection[];
}

interface Fix {
  text: string;
  /** It only respells, leaves nothing to object to, and sets off no loss. */
  isPlain: boolean;
}

/** One correction can call for another: without the export, `origin/main:.github` needs the prefix. */
function fixFor(call: ToolCall, original: Draft): Fix | undefined {
  let draft = original;
  let onlyRespells = true;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const edits = editsFor(draft);
    const text = applyEdits(draft.text, edits);
    if (text === draft.text) break;
    if (suitsOnlyPowerShell(text, draft)) return undefined;
    onlyRespells &&= draft.objections.every((objection) => isRespelling(objection, draft.analysis));
    const next = 'filePath' in call ? { filePath: text } : { ...call, command: text };
    const analysis = analyse(next, original.analysis.context);
    if (analysis.work > 2 * MOST_WORK_CORRECTED) return undefined;
    const objections = withWaivers(objectionsTo(analysis, MOST_CORRECTIONS_PER_RULE), text, analysis);
    draft = { text, analysis, objections };
  }
  const { text, analysis, objections } = draft;
  if (text === original.text || objections.some(isMistake) || !isPrintable(text.replace(/[\n\t]/g, '')))
    return undefined;
  const hidesCommand = analysis.context.forbidsPrefix && SUPPRESSORS.some((name) => hasMore(name, text, original.text));
  return { text, isPlain: onlyRespells && objections.length === 0 && !hidesCommand && mayRunUnasked(analysis, text) };
}

function editsFor({ text, objections }: Draft): Edit[] {
  let edits: Edit[] = [];
  for (const { correction } of objections) {
    if (correction && edits.length < MOST_EDITS_PER_ROUND) edits = edits.concat(correction(text));
  }
  return edits;
}

/** Where the shell may be cmd or Git Bash after all, a `$null` or `$env:TEMP` of ours would become a file's name. */
function suitsOnlyPowerShell(fix: string, { text, analysis }: Draft): boolean {
  return analysis.shell === 'powershell' && analysis.isShellGuessed === true && hasMore('$', fix, text);
}

function hasMore(piece: string, after: string, before: string): boolean {
  return after.split(piece).length > before.split(piece).length;
}

/** A fix may leave a policy rule's warning, and what the author says is meant. */
function isMistake({ level, rule, isWaived }: Objection): boolean {
  return level === 'deny' || (!isWaived && rule !== 'budget-exhausted' && CATALOGUE[rule].kind === 'litter');
}
