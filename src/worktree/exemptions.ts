// The files that need no second copy: what a tool can make again, and what the user has called disposable.
import type { Stats } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { remembering } from '../collections/maps.ts';
import { type DisposableTest, disposableTest } from '../config/disposable.ts';
import type { Config } from '../config/vocabulary.ts';
import { inGitDir } from '../git/calls.ts';
import { trackedFiles } from '../git/files.ts';
import { entryAt, exists, type FileReader } from '../host/file-system.ts';
import type { Git } from '../host/git.ts';
import { cacheAt } from './rebuildable/cache.ts';
import { isNodeModules, nodeModulesAt } from './rebuildable/node-modules.ts';
import { fileAt, type Suspect, type Tool } from './rebuildable/tool.ts';
import { venvAt } from './rebuildable/venv.ts';

/** An earlier one wins: uv tags an environment as a cache too. */
const TOOLS = [nodeModulesAt, venvAt, cacheAt];

/** Python's and Numba's compiled files, also while they are being written. */
const COMPILED_PYTHON = /(^|\/)__pycache__\/[^/]+\.(py[co]|nb[ci])(\.\d+)?$/i;
/** The hooks that git-lfs installs when `core.hooksPath` is `/dev/null`. */
const LFS_HOOK = /(^|[/\\])dev[/\\]null[/\\](post-checkout|post-commit|post-merge|pre-push)$/i;

export function isLfsHook(path: string): boolean {
  return LFS_HOOK.test(path);
}

/** Where a folder lies. Each route has forward slashes, and is empty or ends in one. */
export interface Position {
  /** From the top of its checkout, or else of its litter. */
  route: string;
  /** The tool that made it or a folder above it, and the route from that folder. */
  within?: { tool: Tool; route: string } | undefined;
}

export const TOP: Position = { route: '' };

/** The lower case of each route that git tracks, and of each folder above one. */
export type Tracked = ReadonlySet<string>;

export async function readTracked(git: Git, gitDir: string): Promise<Tracked> {
  const tracked = new Set<string>();
  for (const file of await trackedFiles(git, { ...inGitDir(gitDir), workTree: gitDir })) {
    let route = file.toLowerCase();
    for (; route && !tracked.has(route); route = route.replace(/[^/]*\/?$/, '')) tracked.add(route);
  }
  return tracked;
}

export class Exemptions {
  readonly #files: FileReader;
  readonly #isDisposable: DisposableTest;

  private constructor(files: FileReader, isDisposable: DisposableTest) {
    this.#files = files;
    this.#isDisposable = isDisposable;
  }

  static async open({ files, config }: { files: FileReader; config: Config }): Promise<Exemptions> {
    return new Exemptions(files, await disposableTest(config.disposable));
  }

  /** The position of a folder inside another. What is not said of it is asked of the disk. */
  enter({ route, within }: Position, hostPath: string, known: Partial<Suspect> = {}): Position {
    const files = this.#files;
    const { name = basename(hostPath), above = dirname(hostPath) } = known;
    const { hasFile = (file: string): boolean => Boolean(fileAt(files, join(hostPath, file))) } = known;
    const position = { route: `${route}${name}/`, within: within && { ...within, route: `${within.route}${name}/` } };
    if (position.within?.tool.governs(position.within.route)) return position;
    for (const toolAt of TOOLS) {
      const tool = toolAt(files, { ...known, hostPath, name, above, hasFile });
      if (tool) return { ...position, within: { tool, route: '' } };
    }
    return position;
  }

  /** Whether `covers` needs to know what git tracks, for an entry or anything in it. A folder's name ends in a slash. */
  mayCover({ route, within }: Position, name: string): boolean {
    return within !== undefined || this.#isDisposable(route + name);
  }

  /** For a file or link. Nothing that git tracks is disposable, and no tool made a folder that holds such a file. */
  covers(position: Position, name: string, hostPath: string, stats: Stats, tracked?: Tracked): boolean {
    const { route, within } = position;
    if (route.endsWith('__pycache__/') && COMPILED_PYTHON.test(route + name)) return true;
    // Worktrees often share one install through a link.
    if (stats.isSymbolicLink() && isNodeModules(name) && exists(this.#files, join(hostPath, '..', 'package.json')))
      return true;
    if (within && isUntrackedInstall(position, tracked) && within.tool.made(within.route + name, hostPath, stats))
      return true;
    return this.#isDisposable(route + name) && !tracked?.has((route + name).toLowerCase());
  }

  /**
   * Of the untracked or ignored paths that git gives for a checkout, those that may hold work. Git names an ignored
   * folder whole, and only a proof looks at each file in one that a tool made.
   */
  async withoutExempt(paths: readonly string[], workTree: string, tracked: () => Promise<Tracked>): Promise<string[]> {
    const positionOf: (folder: string) => Position = remembering((folder) =>
      folder === '.' ? TOP : this.enter(positionOf(posix.dirname(folder)), join(workTree, folder)),
    );
    const left: string[] = [];
    for (const path of paths) {
      const [above, hostPath] = [positionOf(posix.dirname(path)), join(workTree, path)];
      const known = above.within && (await tracked());
      if (path.endsWith('/')) {
        const position = positionOf(path.slice(0, -1));
        const isMade = path.endsWith('__pycache__/') || (position.within && isUntrackedInstall(position, known));
        if ((isMade || this.#isDisposable(path)) && !exists(this.#files, join(hostPath, '.git'))) continue;
      } else {
        const stats = entryAt(this.#files, hostPath);
        if (isLfsHook(path) || (stats && this.covers(above, posix.basename(path), hostPath, stats, known))) continue;
      }
      left.push(path);
    }
    return left;
  }
}

function isUntrackedInstall({ route, within }: Position, tracked: Tracked | undefined): boolean {
  return !tracked?.has(route.slice(0, route.length - (within?.route.length ?? 0)).toLowerCase());
}
