import pLimit from 'p-limit';
import { UserError } from '../../host/errors.ts';
import { ask, type GuardProcess, type GuardInput } from './guard-process.ts';
import { type Cell, isAnswer } from './tally.ts';

export type Sides<Side> = Record<'base' | 'branch', Side>;

export interface Question extends GuardInput, Pick<Cell, 'group' | 'place'> {}

/** Puts each question to both guards, `jobs` processes at a time. The cells come back in the questions' order. */
export async function compareGuards<Asked extends Question>(
  guards: Sides<GuardProcess>,
  questions: readonly Asked[],
  jobs: number,
  onAnswer?: (answered: number) => void,
): Promise<(Asked & Cell)[]> {
  await requireStart('base', guards.base);
  await requireStart('branch', guards.branch);
  let answered = 0;
  const cells = await pLimit(jobs).map(questions, async (question) => {
    const base = await ask(guards.base, question);
    const branch = await ask(guards.branch, question);
    onAnswer?.(++answered);
    return { ...question, base: base.outcome, branch: branch.outcome };
  });
  if (cells.length > 0 && !cells.some(({ base }) => isAnswer(base))) {
    throw new UserError('The base guard crashed or timed out on every command, so there is nothing to compare with');
  }
  return cells;
}

/** What a POSIX shell and cmd exit with when the program is absent or cannot be run. */
const NOT_STARTED_STATUSES = [126, 127, 9009];
/** An interpreter has no such code: Python and dash exit 2 for a missing script, which would pass for a refusal. */
const MISSING_SCRIPT = /^.*(?:cannot find (?:module|the)|can(?:'|no)t open|no such file|is not recognized).*/im;

async function requireStart(side: keyof Sides<unknown>, guard: GuardProcess): Promise<void> {
  const { status, stderr } = await ask(guard, { tool: 'Bash', text: 'true' });
  if (status === 0) return;
  const complaint = MISSING_SCRIPT.exec(stderr)?.[0];
  if (complaint || NOT_STARTED_STATUSES.includes(status ?? 0)) {
    throw new UserError(`The ${side} guard cannot start: ${(complaint ?? stderr).trim() || `it exited ${status}`}`);
  }
}
