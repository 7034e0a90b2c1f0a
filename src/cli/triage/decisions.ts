import type { Choice } from '../../remediate/planning/plan-choices.ts';
import { commandLine } from '../../report/suggest.ts';

/** cmd.exe takes 8,191 characters, and npm starts a command through it. */
const LONGEST_PATH_LIST = 6000;

/** What the user has decided so far. Nothing changes until all of it is confirmed. */
export class Decisions {
  readonly ignored: string[] = [];
  readonly #choices = new Map<string, Choice & { paths: string[]; turn: number }>();

  /** Single files are settled before their tree is rescued, and a clean takes what a rescue leaves. */
  add(choice: Choice, isOneTwin = false): void {
    const turn = isOneTwin ? 0 : choice.action === 'rescue' ? 1 : 2;
    const key = JSON.stringify([turn, optionsOf(choice)]);
    const shared = this.#choices.get(key) ?? { ...choice, paths: [], turn };
    shared.paths.push(...choice.paths);
    this.#choices.set(key, shared);
  }

  /** Paths with the same options share a choice. */
  choices(): Choice[] {
    return [...this.#choices.values()].sort((left, right) => left.turn - right.turn);
  }

  /** The commands that would do the same, each as a run of its own. */
  commands(scopeArguments: readonly string[]): string[] {
    const linesOf = ([verb = '', ...options]: string[], paths: readonly string[]): string[] =>
      inBatches(paths).map(
        (batch) =>
          commandLine(verb, ...batch, ...options, '--apply') ??
          `# One path for ${verb} cannot be pasted into a shell: take it from scan --json.`,
      );
    return [
      ...this.choices().flatMap((choice) => linesOf([...optionsOf(choice), ...scopeArguments], choice.paths)),
      ...linesOf(['ignore'], this.ignored),
    ];
  }
}

function optionsOf(choice: Choice): string[] {
  if (choice.action !== 'rescue') return ['clean', ...(choice.safe ? ['--safe'] : [])];
  const { prefer, to, holdBack } = choice;
  return [
    'rescue',
    ...(prefer ? ['--prefer', prefer] : []),
    ...(to ? ['--to', to] : []),
    ...(holdBack ? ['--hold-back'] : []),
  ];
}

function inBatches(paths: readonly string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const path of paths) {
    if (path.length + 3 > room) {
      batches.push([]);
      room = LONGEST_PATH_LIST;
    }
    batches.at(-1)?.push(path);
    room -= path.length + 3;
  }
  return batches;
}
