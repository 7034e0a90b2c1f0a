import { diskReader } from '../../host/file-system.ts';
import { decodeText } from '../../host/text.ts';
import { MAX_TEXT_BYTES } from '../../shell/budget.ts';
import type { Flag } from '../../shell/model.ts';
import { blankDisk, type GuardContext } from '../context.ts';
import { applyEdits, type Edit } from '../edits.ts';
import { BUDGET_EXHAUSTED, type Objection, objectionsTo } from '../objections.ts';
import { analyse, cleanScript } from '../analysis.ts';
import type { RuleFinding } from '../verdict.ts';
import { Lines, type Position } from './lines.ts';
import type { ScriptFile } from './scripts.ts';
import { suppressionsIn } from './suppressions.ts';

export interface Location extends Position {
  file: string;
}

export interface LintReport {
  files: number;
  /** Here a `fix` is only the lines that mending this one finding changes. */
  findings: (Location & RuleFinding)[];
  suppressed: number;
  /** What no rule could look into. */
  unread: (Location & { flag: Flag })[];
}

/** Each correction searches the script, so a file that is all findings would otherwise cost n². */
const MOST_FIXES_PER_FILE = 100;
const LONGEST_FIX = 1000;

export function lintScripts(scripts: readonly ScriptFile[], local: GuardContext): LintReport {
  // A script runs later and elsewhere, so today's folder, variables and files say nothing about it.
  const { DRIVE_ROOT_LITTER_IGNORE_SINKS, DRIVE_ROOT_LITTER_MOUNT_ROOT } = local.env;
  const disk = { ...blankDisk(), isMounted: (letter: string) => local.disk.isMounted(letter) };
  const env = { DRIVE_ROOT_LITTER_IGNORE_SINKS, DRIVE_ROOT_LITTER_MOUNT_ROOT };
  const context = { ...local, cwd: undefined, env, disk };
  const reports = scripts.map((script) => lintScript(script, context));
  return {
    files: scripts.length,
    findings: reports.flatMap(({ findings }) => findings),
    suppressed: reports.reduce((count, { suppressed }) => count + suppressed, 0),
    unread: reports.flatMap(({ unread }) => unread),
  };
}

function lintScript({ file, hostPath, shell }: ScriptFile, context: GuardContext): Omit<LintReport, 'files'> {
  // UTF-16 with CRLF takes at most four bytes for each that counts.
  const isHuge = diskReader.statSync(hostPath).size > 4 * MAX_TEXT_BYTES + 2;
  const command = isHuge ? '' : decodeText(diskReader.readFileSync(hostPath));
  const lines = new Lines(cleanScript(command));
  const analysis = analyse({ shell, command }, context);
  const objections = isHuge ? [BUDGET_EXHAUSTED] : objectionsTo(analysis);
  const suppressions = suppressionsIn(file, lines, analysis.commands);
  const locationOf = (offset: number): Location => ({ file, ...lines.positionOf(offset) });

  const findings = objections
    .filter(({ rule, span }) => !suppressions.get(locationOf(span.start).line)?.includes(rule))
    .sort((left, right) => left.span.start - right.span.start)
    .map((objection, index) => {
      const { rule, level, message, span } = objection;
      const fix = index < MOST_FIXES_PER_FILE ? correctedLines(objection, lines) : undefined;
      return { ...locationOf(span.start), rule, level, message, fix: fix || null };
    });
  const unread = [
    ...new Map(analysis.unread.map(({ start, flag }) => [`${start} ${flag}`, { ...locationOf(start), flag }])).values(),
  ];
  return { findings, suppressed: objections.length - findings.length, unread };
}

function correctedLines({ correction }: Objection, lines: Lines): string | undefined {
  const editsByLine = new Map<number, Edit[]>();
  for (const edit of correction?.(lines.text) ?? []) {
    const { line } = lines.positionOf(edit.start);
    const start = lines.startOf(line);
    const edits = editsByLine.get(line) ?? [];
    edits.push({ ...edit, start: edit.start - start, end: edit.end - start });
    editsByLine.set(line, edits);
  }
  const fix = [...editsByLine]
    .map(([line, edits]) => applyEdits(lines.text.slice(lines.startOf(line), lines.endOf(line)), edits).trim())
    .filter(Boolean)
    .join('\n');
  return fix.length > LONGEST_FIX ? undefined : fix;
}
