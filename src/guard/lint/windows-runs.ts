// Which of a job's runs may be on Windows.
import { expand, type KnownContexts, mayHold } from './expression.ts';

export type Fields = Partial<Record<string, unknown>>;

/** GitHub's own limit on a matrix. */
const MOST_COMBINATIONS = 256;

const WINDOWS_LABEL = /windows|(?<![a-z])win(?![a-z])/i;
const OTHER_LABEL = /ubuntu|linux|debian|macos|darwin|(?<![a-z])(?:mac|osx)(?![a-z])/i;

export interface WindowsRun {
  contexts: KnownContexts;
  /** `unlikely` is a runner that the workflow's caller may choose, and that is another system by default. */
  isOnWindows: 'surely' | 'perhaps' | 'unlikely';
}

/** One for each combination of the job's matrix that may run on Windows. A runner that is not known may. */
export function windowsRunsOf(job: Fields, workflow: Fields): WindowsRun[] {
  // Only Linux runners take a container.
  if (typeof job.container === 'string' && !job.container.includes('${{')) return [];
  const labels = [Object(job['runs-on']).labels ?? job['runs-on']].flat();
  const inputs = defaultInputs(workflow);
  return combinationsOf(Object(Object(job.strategy).matrix)).flatMap((matrix): WindowsRun[] => {
    const contexts = { matrix, runner: { os: 'Windows' } };
    const known = systemOf(labels.map((label) => expand(label, contexts)));
    if (known === 'other' || !mayHold(job.if, contexts)) return [];
    const likely = known ?? systemOf(labels.map((label) => expand(label, { ...contexts, inputs }) ?? label));
    return [{ contexts, isOnWindows: likely === 'windows' ? 'surely' : likely === 'other' ? 'unlikely' : 'perhaps' }];
  });
}

/** Undefined if the labels name no system, or leave a choice between Windows and another. */
function systemOf(labels: unknown[]): 'windows' | 'other' | undefined {
  const text = JSON.stringify(labels);
  if (!WINDOWS_LABEL.test(text)) return OTHER_LABEL.test(text) ? 'other' : undefined;
  return OTHER_LABEL.test(text) && text.includes('${{') ? undefined : 'windows';
}

function defaultInputs({ on }: Fields): Fields {
  const declared = Object.values(Object(on)).flatMap((event) => Object.entries(Object(Object(event).inputs)));
  return Object.fromEntries(declared.map(([name, input]) => [name, Object(input).default]));
}

/** Whether a step's `if:` lets it run on no other system. */
export function isOnlyForWindows(condition: unknown, contexts: KnownContexts): boolean {
  return ['Linux', 'macOS'].every((os) => !mayHold(condition, { ...contexts, runner: { os } }));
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
