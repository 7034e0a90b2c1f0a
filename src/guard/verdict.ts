import { resolve } from 'node:path';
import { isOnDrive, toHostPath, toWindowsPath } from '../paths/drive-map.ts';
import { isPrintable } from '../paths/printable.ts';
import { FLAGS, type Flag } from '../shell/model.ts';
import type { GuardContext, ToolCall } from './context.ts';
import { applyEdits, type Edit } from './edits.ts';
import { type Objection, objectionsTo } from './objections.ts';
import type { Analysis } from './rule.ts';
import { analyse, cleanScript } from './analysis.ts';

export type Decision = 'allow' | 'warn' | 'deny';

export interface RuleFinding {
  rule: Objection['rule'];
  level: Objection['level'];
  /** One printable line. */
  message: string;
  /**
   * The whole command, or a file tool's path, with every finding mended; so it is the same in each finding that has
   * one. It has been judged in turn and is not refused. Null when only the author can say what was meant.
   */
  fix: string | null;
}

export interface Verdict {
  decision: Decision;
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
  if (!filePath) return { decision: 'allow', findings: [], flags: [] };
  const verdict = judgeText({ filePath }, context);
  const onLinux = (fix: string | null): string | null =>
    fix && (isOnDrive({ path: fix }) ? (toHostPath(linuxDrives, fix) ?? null) : fix.replaceAll('\\', '/'));
  return { ...verdict, findings: verdict.findings.map((finding) => ({ ...finding, fix: onLinux(finding.fix) })) };
}

function judgeText(call: ToolCall, context: GuardContext): Verdict {
  const text = 'filePath' in call ? call.filePath : cleanScript(call.command);
  const isLong = text.length > LONGEST_CORRECTED;
  const seen = new Set<Flag>();
  let objections: Objection[] = [];
  const weigh = (part: Analysis): void => {
    objections = objectionsTo(part, MOST_FINDINGS_PER_RULE, objections);
    for (const { flag } of part.unread) seen.add(flag);
  };
  const last = analyse(call, context, isLong ? weigh : undefined);
  weigh(last);

  const corrected = isLong || last.work > MOST_WORK_CORRECTED ? null : correctedText(text, call, objections, context);
  const findings = objections.map(({ rule, level, message, correction }) => {
    return { rule, level, message, fix: correction ? corrected : null };
  });
  const flags = FLAGS.filter((flag) => seen.has(flag));
  return { decision: findings[0]?.level ?? 'allow', findings, flags };
}

/** One correction can call for another: without the export, `origin/main:.github` needs the prefix. */
function correctedText(
  original: string,
  call: ToolCall,
  objections: Objection[],
  context: GuardContext,
): string | null {
  let text = original;
  let remaining = objections;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const source = text;
    let edits: Edit[] = [];
    for (const { correction } of remaining) {
      if (correction && edits.length < MOST_EDITS_PER_ROUND) edits = edits.concat(correction(source));
    }
    text = applyEdits(source, edits);
    if (text === source) break;
    const analysis = analyse('filePath' in call ? { filePath: text } : { ...call, command: text }, context);
    if (analysis.work > 2 * MOST_WORK_CORRECTED) return null;
    remaining = objectionsTo(analysis, MOST_CORRECTIONS_PER_RULE);
  }
  const passes = text !== original && remaining.every(({ level }) => level !== 'deny');
  return passes && isPrintable(text.replace(/[\n\t]/g, '')) ? text : null;
}
