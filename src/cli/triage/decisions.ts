import type { Choice } from '../../remediate/planning/plan-choices.ts';
import { commandLines } from '../../report/suggest.ts';

/** What the user has decided so far. Nothing changes until all of it is confirmed. */
export class Decisions {
  /** What each of the config's lists gains. */
  readonly lists: { disposable: string[]; ignore: string[] } = { disposable: [], ignore: [] };
  /** The repositories of the stale entries that were chosen. Nothing on disk leads to them. */
  readonly repos = new Set<string>();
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
    const repos = [...this.repos].flatMap((repo) => ['--repo', repo]);
    return [
      ...commandLines(['ignore', '--disposable'], this.lists.disposable, ['--apply']),
      ...this.choices().flatMap((choice) => {
        const [verb = '', ...options] = optionsOf(choice);
        return commandLines([verb], choice.paths, [...options, ...scopeArguments, ...repos, '--apply']);
      }),
      ...commandLines(['ignore'], this.lists.ignore, ['--apply']),
    ];
  }
}

function optionsOf(choice: Choice): string[] {
  if (choice.action !== 'rescue')
    return ['clean', ...(choice.action === 'clean-worktree' ? ['--worktree'] : []), ...(choice.safe ? ['--safe'] : [])];
  const { prefer, to, holdBack } = choice;
  return [
    'rescue',
    ...(prefer ? ['--prefer', prefer] : []),
    ...(to ? ['--to', to] : []),
    ...(holdBack ? ['--hold-back'] : []),
  ];
}
