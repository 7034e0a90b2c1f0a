// A word such as `a` or `cafe` may be the ending of a run's id, or the name of a file in the current folder.
import { UserError } from '../../host/errors.ts';
import { selectPaths } from '../partial/select.ts';
import type { RunHost } from '../run-host.ts';
import { type History, runsEndingIn } from './runs.ts';

export function mayBeRun(word: string): boolean {
  return /^\s*[\da-f-]*\s*$/i.test(word);
}

/** Throws if it is both: a wrong guess would act on a whole run where one file was meant. */
export function meansRun(host: RunHost, history: History, word: string): boolean {
  if (!mayBeRun(word)) return false;
  if (!history.runs.some((run) => selectPaths(host, run, [word]).absent.length === 0)) return true;
  const [run] = runsEndingIn(history, word);
  if (!run) return false;
  throw new UserError(`${word} may mean a run or a path`, `Write ${run.runId} for the run, or ./${word} for the path.`);
}
