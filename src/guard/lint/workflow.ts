// The `run:` steps of a GitHub workflow or composite action that may run on Windows, each with its `env:`.
import { type Document, isAlias, isCollection, isMap, isScalar, parseDocument, type Scalar } from 'yaml';
import { type Dialect, UNKNOWN } from '../../shell/model.ts';
import { expand, mayHold } from './expression.ts';
import { dialectOf, type Passage } from './passage.ts';
import { type Fields, isOnlyForWindows, windowsRunsOf } from './windows-runs.ts';

type KeyPath = readonly (string | number)[];

const EXPRESSION = /\$\{\{(?:(?!\$\{\{|\}\})[^])*\}\}/g;

const POWERSHELL_SYSTEM = '${env:RUNNER_OS}';

const ASSIGNMENTS: Record<Dialect, (name: string, value: string) => string> = {
  bash: (name, value) => `export ${name}='${value.replaceAll("'", "'\\''")}'`,
  powershell: (name, value) => `$env:${name} = '${value.replace(/['\u2018-\u201b]/g, '$&$&')}'`,
  cmd: (name, value) => `set "${name}=${value.replace(/["\n]/g, UNKNOWN)}"`,
};

/** Throws, with the line, if the text is not YAML. */
export function* workflowPassages(source: string): Generator<Passage> {
  const document = parseDocument(source, { logLevel: 'silent' });
  const [error] = document.errors;
  if (error) throw new Error(`line ${error.linePos?.[0].line} is not valid YAML (${error.code})`);
  const workflow: Fields = Object(document.toJS());
  const jobPaths = workflow.jobs ? Object.keys(workflow.jobs).map((name) => ['jobs', name]) : [['runs']];

  for (const jobPath of jobPaths) {
    const job = jobPath.reduce<Fields>((holder, key) => Object(holder[key]), workflow);
    const runs = windowsRunsOf(job, workflow);
    const steps: unknown[] = Array.isArray(job.steps) ? job.steps : [];
    for (const [index, step] of steps.map((value): Fields => Object(value)).entries()) {
      const stepPath = [...jobPath, 'steps', index];
      const script = nodeAt(document, [...stepPath, 'run']);
      if (!isScalar(script) || typeof script.value !== 'string') continue;
      const setting = step.shell ?? defaultShell(job) ?? defaultShell(workflow);
      const shells = runs.flatMap(({ contexts, isOnWindows }) => {
        const isSure = isOnWindows === 'surely' || isOnlyForWindows(step.if, contexts);
        if (!mayHold(step.if, contexts) || (isOnWindows === 'unlikely' && !isSure)) return [];
        // The default shell depends on the system, so on an unknown runner it would be a guess.
        return dialectOf(expand(setting ?? (isSure ? 'pwsh' : undefined), contexts)) ?? [];
      });
      for (const shell of new Set(shells)) {
        yield {
          shell,
          text: script.value,
          code: withoutExpressions(withSystemVariable(script.value, shell)),
          offsetInFile: locatorOf(script, script.value, source),
          prelude: assignmentsOf(document, [[], jobPath, stepPath], shell),
        };
      }
    }
  }
}

function defaultShell({ defaults }: Fields): unknown {
  return Object(Object(defaults).run).shell;
}

/** The shell's own variable for the system, at the same length, so that a branch for another system is passed over. */
function withSystemVariable(text: string, shell: Dialect): string {
  return text.replace(/\$\{\{ *(?:runner|matrix)\.os *\}\}/gi, (expression) => {
    if (shell === 'bash') return `${'${RUNNER_OS#'.padEnd(expression.length - 1, '_')}}`;
    return shell === 'powershell' && expression.length === POWERSHELL_SYSTEM.length ? POWERSHELL_SYSTEM : expression;
  });
}

function withoutExpressions(text: string): string {
  return text.replace(EXPRESSION, (expression) => UNKNOWN.repeat(expression.length));
}

/** The innermost `env:` that names a variable decides it. */
function assignmentsOf(document: Document, levels: KeyPath[], shell: Dialect): Passage['prelude'] {
  const assignments = new Map<string, { code: string; offset: number }>();
  for (const env of levels.map((level) => nodeAt(document, [...level, 'env']))) {
    for (const { key, value } of isMap(env) ? env.items : []) {
      const setting = isAlias(value) ? value.resolve(document) : value;
      if (!isScalar(key) || !isScalar(setting) || !/^[a-z_]\w*$/i.test(key.toString())) continue;
      const code = ASSIGNMENTS[shell](key.toString(), withoutExpressions(setting.source ?? ''));
      assignments.set(key.toString().toUpperCase(), { code, offset: key.range?.[0] ?? 0 });
    }
  }
  return [...assignments.values()];
}

function nodeAt(document: Document, path: KeyPath): unknown {
  return path.reduce<unknown>((holder, key) => {
    const node = isCollection(holder) ? holder.get(key, true) : undefined;
    return isAlias(node) ? node.resolve(document) : node;
  }, document.contents);
}

/** YAML takes away indentation, quotes and folds, but keeps every visible character in order. */
function locatorOf({ range, type }: Scalar, value: string, source: string): Passage['offsetInFile'] {
  const [start = 0, end = 0] = range ?? [];
  const written = source.slice(start, end);
  let position = type === 'PLAIN' ? 0 : type?.startsWith('BLOCK') ? written.indexOf('\n') + 1 : 1;
  const offsets = value.split('').map((character) => {
    if (/\s/.test(character)) return position;
    const found = written.indexOf(character, position);
    position = found < 0 ? written.length : found + 1;
    return position - 1;
  });
  return (offset) => start + (offsets[offset] ?? position);
}
