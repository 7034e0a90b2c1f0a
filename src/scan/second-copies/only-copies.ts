import { formatCount } from '../../collections/wording.ts';
import { NAMES_SHOWN } from '../../worktree/risks.ts';

/** Files of which no second copy was found. A link counts as a file of no size. */
export interface OnlyCopies {
  files: number;
  bytes: number;
  /** The first few. A git dir is named once, for all the files in it. */
  paths: string[];
  /** How many of them lie in a clone that holds no work, and has pushed every commit. */
  pushed?: number;
}

export function totalOnlyCopies(all: readonly OnlyCopies[]): OnlyCopies {
  const total: OnlyCopies = { files: 0, bytes: 0, paths: [] };
  for (const { files, bytes, paths, pushed } of all) {
    if (pushed) total.pushed = (total.pushed ?? 0) + pushed;
    total.files += files;
    total.bytes += bytes;
    total.paths.push(...paths.slice(0, NAMES_SHOWN - total.paths.length));
  }
  return total;
}

/** To follow a count of only copies. A remote is not asked, so it is no second copy, but this much is known. */
export function pushedClause({ files, pushed }: OnlyCopies): string {
  if (!pushed) return '';
  const share = pushed < files ? `${formatCount(pushed)} of them ` : '';
  return `, ${share}in a clone whose commits were all on its remote at the last fetch`;
}

/** Counts only copies, and keeps the same few names in whichever order they come. */
export class OnlyCopyCounter {
  files = 0;
  bytes = 0;
  readonly #first: string[] = [];
  readonly #gitDirs: string[] = [];

  add(hostPath: string, bytes: number, gitDir?: string): void {
    this.files++;
    this.bytes += bytes;
    const [names, name] = gitDir ? [this.#gitDirs, gitDir] : [this.#first, hostPath];
    if (name >= (names[NAMES_SHOWN - 1] ?? '\uffff') || names.includes(name)) return;
    names.push(name);
    names.sort().splice(NAMES_SHOWN);
  }

  /** A person's own files come before git's. */
  hostPaths(): string[] {
    return [...this.#first, ...this.#gitDirs].slice(0, NAMES_SHOWN);
  }
}
