// A linked worktree clones its submodules again, into its admin dir. The main checkout's clone may hold all that one does.
import { join } from 'node:path';
import { compareFiles } from '../git/file-contents.ts';
import { hasObjects, reachableObjects, storedObjects } from '../git/objects.ts';
import { orNothing } from '../host/errors.ts';
import { entryAt, exists, type FileReader, localFileAt, namesIn } from '../host/file-system.ts';
import type { Git } from '../host/git.ts';
import { isBookkeeping, OPERATION_MARKERS } from './bookkeeping.ts';
import type { Checkout } from './checkout.ts';
import type { GitHost } from './private-refs.ts';
import { isBareRepository } from './registrations.ts';

export type GitDirs = Pick<Checkout, 'parkedHead'> & { gitDir: string; commonDir: string };

const WRITTEN_BY_GIT = /^(hooks.[\w-]+\.sample|info.refs)$/;

/** An empty section, where the submodule's folder is, and what a branch tracks. */
const NO_SETTING = /^\[[^\]]*\]$|^(\[core\]\tworktree|\[branch ".*"\]\t(remote|merge|vscode-merge-base)) = /;

/** A submodule's config names its folder, and git will not start once that is gone. */
export function withoutFolder(git: Git): Git {
  return (args, call) => git(args, { ...call, workTree: call.gitDir ?? call.cwd });
}

/** The names of those that hold anything of which no second copy was found. Only a purge checks the copies for damage. */
export async function submodulesWithWork(host: GitHost, { gitDir, commonDir, parkedHead }: GitDirs): Promise<string[]> {
  const { files } = host;
  const git = withoutFolder(host.git);
  const names = namesIn(files, join(gitDir, 'modules'));
  if (gitDir === commonDir || names.length === 0) return names;

  /** A submodule's name may have slashes, and it may have submodules of its own. */
  async function isSpare(own: string, twin: string): Promise<boolean> {
    if (!entryAt(files, own)?.isDirectory()) return false;
    const isRepository = isBareRepository(host, own);
    if (isRepository && !(hasOnlyCopiedFiles(files, own, twin) && (await hasOnlyKeptObjects(own, twin)))) return false;
    const below = isRepository ? 'modules' : '.';
    for (const name of namesIn(files, join(own, below)))
      if (!(await isSpare(join(own, below, name), join(twin, below, name)))) return false;
    return true;
  }

  /** Every object counts, so a stash, a staged file and a commit that was reset away need no test of their own. */
  async function hasOnlyKeptObjects(own: string, twin: string): Promise<boolean> {
    const objects = join(twin, 'objects');
    // Through a link or by borrowing, it could be vouching with these very objects.
    if (!isReal(files, objects) || exists(files, join(objects, 'info', 'alternates'))) return false;
    const ids = await storedObjects(git, own);
    if ((await reachableObjects(git, twin, ids)).size < ids.size) return false;
    return parkedHead === undefined || hasObjects(git, twin, [...ids]);
  }

  const twins = join(files.realpathSync.native(commonDir), 'modules');
  const spare = await Promise.all(
    names.map((name) => isSpare(join(gitDir, 'modules', name), join(twins, name)).catch(() => false)),
  );
  return names.filter((_, index) => !spare[index]);
}

function isReal(files: FileReader, hostPath: string): boolean {
  return orNothing(() => files.realpathSync.native(hostPath).toLowerCase()) === hostPath.toLowerCase();
}

/** Those beside git's own, such as a hook, a setting or git-lfs content. */
function hasOnlyCopiedFiles(files: FileReader, own: string, twin: string): boolean {
  function isCopied(route: string): boolean {
    const [file, copy] = [join(own, route), join(twin, route)];
    const stats = files.lstatSync(file);
    if (stats.isDirectory()) return namesIn(files, file).every((name) => isCopied(join(route, name)));
    if (WRITTEN_BY_GIT.test(route)) return true;
    if (!localFileAt(files, file) || !localFileAt(files, copy) || !isReal(files, copy)) return false;
    if (route !== 'config') return compareFiles(files, file, copy) !== 'different';
    const settings = new Set(settingsIn(files, copy));
    return settingsIn(files, file).every((setting) => settings.has(setting));
  }
  return namesIn(files, own).every(
    (name) =>
      !OPERATION_MARKERS.includes(name) &&
      // A run may have parked one of the submodule's own worktrees here.
      !name.startsWith('drive-litter') &&
      (isBookkeeping(name) || /^(objects|modules|shallow)$/.test(name) || isCopied(name)),
  );
}

/** Each line with its section's. */
function settingsIn(files: FileReader, config: string): string[] {
  let section = '';
  return files
    .readFileSync(config, 'latin1')
    .split(/[\r\n]+/)
    .filter(Boolean)
    .map((line) => (line.startsWith('[') ? (section = line) : section + line))
    .filter((setting) => !NO_SETTING.test(setting));
}
