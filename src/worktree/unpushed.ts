// What a full clone holds that its remotes do not.
import { commitsBeyond, commitsKeptIn } from '../git/history.ts';
import { countStashes, listRefs } from '../git/refs.ts';
import { listRemotes } from '../git/repository.ts';
import { exists } from '../host/file-system.ts';
import { type Disks, readingsOf, routeFrom } from '../host/locate.ts';
import { parentFolder } from './checkout.ts';
import type { GitHost } from './private-refs.ts';
import type { Work } from './risks.ts';

/** `tree` is the host path of the litter that the clone lies in. A remote in there goes with it, and keeps nothing. */
export async function cloneWork(host: Disks & GitHost, gitDir: string, tree: string): Promise<Work> {
  const { git } = host;
  const [stashes, pushed] = await Promise.all([countStashes(git, gitDir), pushedTips(host, gitDir, tree)]);
  return { stashes, 'unpushed-commits': await commitsBeyond(git, gitDir, pushed) };
}

/**
 * A remote on a server is taken at its word. One on this machine is asked what it still has. A ref under
 * `refs/remotes` that belongs to no remote, as after a fetch from a bundle, proves nothing.
 */
async function pushedTips(host: Disks & GitHost, gitDir: string, tree: string): Promise<string[]> {
  const [refs, remotes] = await Promise.all([
    listRefs(host.git, gitDir, ['refs/remotes']),
    listRemotes(host.git, gitDir),
  ]);
  const confirmed: string[][] = [];
  for (const { name, url } of remotes) {
    const tips = refs.flatMap((ref) => (ref.name.startsWith(`refs/remotes/${name}/`) ? ref.id : []));
    const path = localPathOf(url);
    if (path === undefined) {
      confirmed.push(tips);
      continue;
    }
    const [folder] = [path, `${path}.git`]
      .flatMap((text) => readingsOf(host, text, parentFolder(gitDir)))
      .filter((reading) => exists(host.files, reading));
    if (folder && tips.length > 0 && !routeFrom(host.files, tree, folder))
      confirmed.push(await commitsKeptIn(host.git, folder, tips).catch(() => []));
  }
  return confirmed.flat();
}

/** Undefined for a URL, `host:path` or a network share. */
function localPathOf(url: string): string | undefined {
  if (/^file:\/\/(\/|[a-z]:)/i.test(url)) return decodeURIComponent(url.replace(/^file:\/\/(\/(?=[a-z]:))?/i, ''));
  return /^([^/\\]{2,}:|[/\\]{2})/.test(url) ? undefined : url;
}
