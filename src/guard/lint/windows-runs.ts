// Which of a job's runs may be on Windows.
import { expand, type KnownContexts, mayHold } from './expression.ts';

export type Fields = Partial<Record<string, unknown>>;

/** GitHub's own limit on a matrix. */
const MOST_COMBINATIONS = 256;

const WINDOWS_LABEL = /windows|(?<![a-z])win(?![a-z])/i;
const OTHER_LABEL = /ubuntu|linux|debian|macos|darwin|(?<![a-z])(?:mac|osx)(?![a-z])/i;

/** One for each combination of the job's matrix that may run on Windows. A runner that is not known may. */
export function windowsRunsOf(job: Fields): KnownContexts[] {
  // Only Linux runners take a container.
  if (typeof job.container === 'string' && !job.container.includes('${{')) return [];
  return combinationsOf(Object(Object(job.strategy).matrix))
    .map((matrix) => ({ matrix, runner: { os: 'Windows' } }))
    .filter((contexts) => {
      const labels = [Object(job['runs-on']).labels ?? job['runs-on']].flat().map((label) => expand(label, contexts));
      const text = JSON.stringify(labels);
      return (WINDOWS_LABEL.test(text) || !OTHER_LABEL.test(text)) && mayHold(job.if, contexts);
    });
}

function combinationsOf({ include, exclude, ...axes }: Fields): Fields[] {
  const lists = Object.entries(axes).filter((axis): axis is [string, unknown[]] => Array.isArray(axis[1]));
  if (lists.reduce((count, [, values]) => count * values.length, 1) > MOST_COMBINATIONS) return [{}];
  const product = lists.reduce<Fields[]>(
    (combinations, [name, values]) =>
      combinations.flatMap((rest) => values.map((value) => ({ ...rest, [name]: value }))),
    [{}],
  );
  const agrees = (combination: Fields, entry: Fields, names: string[]): boolean =>
    names.every((name) => !(name in entry) || JSON.stringify(entry[name]) === JSON.stringify(combination[name]));
  const kept = product.filter((one) => !entriesOf(exclude).some((entry) => agrees(one, entry, Object.keys(entry))));

  // An `include` entry extends each combination that it does not contradict, and is a new one if there is none.
  const names = lists.map(([name]) => name);
  const added = entriesOf(include).filter((entry) => {
    const extended = names.length > 0 ? kept.filter((combination) => agrees(combination, entry, names)) : [];
    for (const combination of extended) Object.assign(combination, entry);
    return extended.length === 0;
  });
  return Object.keys(axes).length === 0 && added.length > 0 ? added : [...kept, ...added];
}

function entriesOf(list: unknown): Fields[] {
  return Array.isArray(list) ? list.slice(0, MOST_COMBINATIONS).map((entry): Fields => Object(entry)) : [];
}
