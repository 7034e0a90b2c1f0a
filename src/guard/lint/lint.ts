import { addTo } from '../../collections/maps.ts';
import { causeOf, UserError } from '../../host/errors.ts';
import { diskReader } from '../../host/file-system.ts';
import { decodeText } from '../../host/text-file.ts';
import { MAX_TEXT_BYTES } from '../../shell/budget.ts';
import type { Flag } from '../../shell/model.ts';
import { blankDisk, type GuardContext } from '../context.ts';
import { applyEdits, type Edit } from '../edits.ts';
import { BUDGET_EXHAUSTED, type Objection, objectionsTo } from '../objections.ts';
import { analyse, cleanScript } from '../analysis.ts';
import type { RuleFinding } from '../verdict.ts';
import { Lines, type Position } from './lines.ts';
import { markdownPassages } from './markdown.ts';
import { npmScriptPassages, withComments } from './npm-scripts.ts';
import type { Passage } from './passage.ts';
import type { ScriptFile } from './scripts.ts';
import { suppressionsIn } from './suppressions.ts';
import { workflowPassages } from './workflow.ts';

export interface FileLocation extends Position {
  file: string;
}

export interface LintReport {
  files: number;
  /** Here a `fix` is only the lines that mending this one finding changes. */
  findings: (FileLocation & RuleFinding)[];
  suppressed: number;
  /** What no rule could look into. */
  unread: (FileLocation & { flag: Flag })[];
}

/** What the rules made of one file's passages, at offsets in the file. */
interface Review {
  objections: (Objection & { offset: number; fix: () => string | undefined })[];
  unread: { offset: number; flag: Flag }[];
  commands: { start: number; end: number }[];
}

/** A workflow's `env:` is read again for each of its steps. */
const MOST_CODE_PER_FILE = 8 * MAX_TEXT_BYTES;

/** Each correction searches the script, so a file that is all findings would otherwise cost n². */
const MOST_FIXES_PER_FILE = 100;
const LONGEST_FIX = 1000;

const ALSO_FOR_SH = ' npm runs this in cmd on Windows and in sh elsewhere, so a change has to suit both.';

export function lintScripts(
  scripts: readonly ScriptFile[],
  local: GuardContext,
  onFile?: (index: number) => void,
): LintReport {
  // A script runs later and elsewhere, so today's folder, variables and files say nothing about it.
  const { DRIVE_ROOT_LITTER_IGNORE_SINKS, DRIVE_ROOT_LITTER_MOUNT_ROOT } = local.env;
  const disk = { ...blankDisk(), isMounted: (letter: string) => local.disk.isMounted(letter) };
  const env = { DRIVE_ROOT_LITTER_IGNORE_SINKS, DRIVE_ROOT_LITTER_MOUNT_ROOT };
  const context = { ...local, cwd: undefined, env, disk };
  const reports = scripts.map((script, index) => {
    onFile?.(index);
    return lintFile(script, context);
  });
  return {
    files: scripts.length,
    findings: reports.flatMap(({ findings }) => findings),
    suppressed: reports.reduce((count, { suppressed }) => count + suppressed, 0),
    unread: reports.flatMap(({ unread }) => unread),
  };
}

function lintFile(script: ScriptFile, context: GuardContext): Omit<LintReport, 'files'> {
  const { file, hostPath } = script;
  // UTF-16 with CRLF takes at most four bytes for each that counts.
  const isHuge = diskReader.statSync(hostPath).size > 4 * MAX_TEXT_BYTES + 2;
  const lines = new Lines(isHuge ? '' : cleanScript(decodeText(diskReader.readFileSync(hostPath))));
  const review: Review = { objections: [], unread: [], commands: [] };
  let allowance = MOST_CODE_PER_FILE;
  for (const passage of passagesOf(script, lines.text, review)) {
    allowance -= reviewPassage(passage, context, review);
    if (allowance < 0) break;
  }
  if (isHuge || allowance < 0) review.objections.push({ ...BUDGET_EXHAUSTED, offset: 0, fix: () => undefined });

  const suppressions = suppressionsIn(
    file,
    script.format === 'npm' ? new Lines(withComments(lines.text)) : lines,
    review.commands,
  );
  const locationOf = (offset: number): FileLocation => ({ file, ...lines.positionOf(offset) });
  // Every step of a job repeats what its `env:` holds.
  const objections = distinct(review.objections, ({ offset, rule, message }) => `${offset} ${rule} ${message}`);
  const findings = objections
    .filter(({ rule, offset }) => !suppressions.get(locationOf(offset).line)?.includes(rule))
    .sort((left, right) => left.offset - right.offset)
    .map(({ rule, level, message, offset, fix }, index) => {
      return { ...locationOf(offset), rule, level, message, fix: (index < MOST_FIXES_PER_FILE && fix()) || null };
    });
  const unread = distinct(review.unread, ({ offset, flag }) => `${offset} ${flag}`);
  return {
    findings,
    suppressed: objections.length - findings.length,
    unread: unread.map(({ offset, flag }) => ({ ...locationOf(offset), flag })),
  };
}

function* passagesOf(
  { file, hostPath, format, isNamed }: ScriptFile,
  text: string,
  review: Review,
): Generator<Passage> {
  if (format === 'markdown') yield* markdownPassages(text);
  else if (format === 'npm') {
    try {
      yield* npmScriptPassages(text, hostPath);
    } catch (error) {
      // A project may keep a broken one on purpose, as a template or for a test.
      if (isNamed) throw new UserError(`Cannot read ${file}: ${causeOf(error)}`);
      review.unread.push({ offset: 0, flag: 'special-construct' });
    }
  } else if (format !== 'workflow') yield { shell: format, text, code: text, offsetInFile: (offset) => offset };
  else {
    try {
      yield* workflowPassages(text);
    } catch (error) {
      throw new UserError(`Cannot read the workflow ${file}: ${causeOf(error)}`);
    }
  }
}

/** Adds to `review`, and returns how many characters that took. */
function reviewPassage(passage: Passage, context: GuardContext, review: Review): number {
  const { shell, code, prelude = [] } = passage;
  const setUp = new Lines(prelude.map((piece) => `${piece.code.replaceAll('\n', ' ')}\n`).join(''));
  const whole = new Lines(setUp.text + passage.text);
  const isSetUp = (offset: number): boolean => offset < setUp.text.length;
  const inFile = (offset: number): number =>
    isSetUp(offset)
      ? (prelude[setUp.positionOf(offset).line - 1]?.offset ?? 0)
      : passage.offsetInFile(offset - setUp.text.length);

  const analysis = analyse({ shell, command: setUp.text + code }, context);
  for (const objection of objectionsTo(analysis)) {
    const fix = (): string | undefined => {
      if (passage.isAlsoForSh) return undefined;
      const edits = objection.correction?.(whole.text) ?? [];
      return edits.some(({ start }) => isSetUp(start)) ? undefined : correctedLines(edits, whole);
    };
    const message = objection.message + (passage.isAlsoForSh ? ALSO_FOR_SH : '');
    review.objections.push({ ...objection, message, offset: inFile(objection.span.start), fix });
  }
  for (const { start, flag } of analysis.unread) review.unread.push({ offset: inFile(start), flag });
  for (const { start, end, stdin } of analysis.commands) {
    review.commands.push({ start: inFile(start), end: inFile(Math.max(end, stdin?.end ?? 0) - 1) });
  }
  return whole.text.length;
}

function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

function correctedLines(allEdits: readonly Edit[], lines: Lines): string | undefined {
  const editsByLine = new Map<number, Edit[]>();
  for (const edit of allEdits) {
    const { line } = lines.positionOf(edit.start);
    const start = lines.startOf(line);
    addTo(editsByLine, line, { ...edit, start: edit.start - start, end: edit.end - start });
  }
  const fix = [...editsByLine]
    .map(([line, edits]) => applyEdits(lines.text.slice(lines.startOf(line), lines.endOf(line)), edits).trim())
    .filter(Boolean)
    .join('\n');
  return fix.length > LONGEST_FIX ? undefined : fix;
}
