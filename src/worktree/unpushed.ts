// What a full clone holds that its remotes do not.
import { exists } from '../host/file-system.ts';
import { type GitCall, recordsOf } from '../host/git.ts';
import { type Disks, readingsOf, routeFrom } from '../host/locate.ts';
import { parentFolder } from './checkout.ts';
import { type GitHost, SHARED_REFS } from './private-refs.ts';
import type { Work } from './risks.ts';

/** Stashes are counted apart, and `git maintenance` keeps copies of a remote's refs under `prefetch`. */
const OWN_REFS = ['--exclude=refs/stash', '--exclude=refs/prefetch/*', ...SHARED_REFS];

/** `tree` is the host path of the litter that the clone lies in. A remote in there goes with it, and keeps nothing. */
export async function cloneWork(host: Disks & GitHost, gitDir: string, tree: string): Promise<Work> {
  const { git } = host;
  const call = { cwd: gitDir, gitDir };
  const [stashes, pushed] = await Promise.all([
    git(['rev-list', '--count', '--walk-reflogs', '--ignore-missing', 'refs/stash', '--'], call),
    pushedTips(host, call, tree),
  ]);
  const names = new Set<string>();
  let count = 0;
  await git(['log', '--no-show-signature', '--format=%S', '--ignore-missing', ...OWN_REFS, '--stdin', '--'], {
    ...call,
    input: pushed.map((id) => `^${id}\n`).join(''),
    onLine(ref) {
      names.add(ref.replace(/^refs\/(heads|remotes)\//, ''));
      count++;
    },
  });
  return { stashes: Number(stashes), 'unpushed-commits': { count, names: [...names] } };
}

/**
 * A remote on a server is taken at its word. One on this machine is asked what it still has. A ref under
 * `refs/remotes` that belongs to no remote, as after a fetch from a bundle, proves nothing.
 */
async function pushedTips(host: Disks & GitHost, call: GitCall & { gitDir: string }, tree: string): Promise<string[]> {
  const [refs, remotes] = await Promise.all([
    host.git(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/remotes'], call),
    host.git(['remote', '--verbose'], call),
  ]);
  const tracked = recordsOf(refs).map((line) => line.split(' ') as [string, string]);
  const confirmed: string[][] = [];
  for (const [, name, url = ''] of remotes.matchAll(/^(\S+)\t(.*) \(fetch\)/gm)) {
    const tips = tracked.flatMap(([id, ref]) => (ref.startsWith(`refs/remotes/${name}/`) ? id : []));
    const path = localPathOf(url);
    if (path === undefined) {
      confirmed.push(tips);
      continue;
    }
    const [folder] = [path, `${path}.git`]
      .flatMap((text) => readingsOf(host, text, parentFolder(call.gitDir)))
      .filter((reading) => exists(host.files, reading));
    if (folder && tips.length > 0 && !routeFrom(host.files, tree, folder))
      confirmed.push(await tipsKeptBy(host, folder, tips).catch(() => []));
  }
  return confirmed.flat();
}

/** Undefined for a URL, `host:path` or a network share. */
function localPathOf(url: string): string | undefined {
  if (/^file:\/\/(\/|[a-z]:)/i.test(url)) return decodeURIComponent(url.replace(/^file:\/\/(\/(?=[a-z]:))?/i, ''));
  return /^([^/\\]{2,}:|[/\\]{2})/.test(url) ? undefined : url;
}

/** The remote's own tips, and those of `tips` that its refs still lead to. */
async function tipsKeptBy({ git }: GitHost, folder: string, tips: readonly string[]): Promise<string[]> {
  const call = { cwd: folder, input: tips.map((id) => `${id}\n`).join('') };
  const [own, present, unreachable] = await Promise.all([
    git(['rev-list', '--no-walk', ...SHARED_REFS], { cwd: folder }),
    git(['rev-list', '--no-walk', '--ignore-missing', '--stdin'], call),
    git(['rev-list', '--ignore-missing', '--stdin', '--not', ...SHARED_REFS], call),
  ]);
  const lost = new Set(recordsOf(unreachable));
  return [...recordsOf(own), ...recordsOf(present).filter((id) => !lost.has(id))];
}
