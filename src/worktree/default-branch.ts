import { listRefs, type Ref } from '../git/refs.ts';
import type { Git } from '../host/git.ts';

/** Where a project lives, and where a fork's came from. Any other remote may be one that is pushed to for a deployment. */
const HOME_REMOTES = ['origin', 'upstream'];

const branchOf = (ref: string): string => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
const remoteOf = (ref: string): string | undefined => /^refs\/remotes\/([^/]+)\//.exec(ref)?.[1];

export interface DefaultBranch {
  /** Without `refs/heads/`. There are two if a repository has both `main` and `master` and prefers neither. */
  names: string[];
  /** Its copies, here and on the project's remotes. */
  refs: Ref[];
}

/** The branch that the remote's HEAD names, or else one with a usual name, or else the main checkout's. */
export async function defaultBranchOf(git: Git, commonDir: string): Promise<DefaultBranch> {
  const all = await listRefs(git, commonDir, ['refs/heads', 'refs/remotes']);
  const remotes = homeRemotes(all);
  const own = all.filter(({ name }) => name.startsWith('refs/heads/') || remotes.includes(remoteOf(name) ?? ''));
  const choices = [
    own.flatMap(({ name, target }) => (target && branchOf(name) === 'HEAD' ? branchOf(target) : [])),
    ['main', 'master'],
    ['trunk', 'develop'],
    own.flatMap(({ name, isCurrent }) => (isCurrent ? branchOf(name) : [])),
  ];
  const matches = choices.map((branches) => own.filter(({ name }) => branches.includes(branchOf(name))));
  const refs = matches.find((found) => found.length > 0) ?? [];
  return { names: [...new Set(refs.map(({ name }) => branchOf(name)))], refs };
}

/** A clone that calls its remote something else says which it is by what its main branch tracks. */
function homeRemotes(refs: readonly Ref[]): string[] {
  if (refs.some(({ name }) => HOME_REMOTES.includes(remoteOf(name) ?? ''))) return HOME_REMOTES;
  const leading = refs.filter(({ name, isCurrent }) => isCurrent || /^refs\/heads\/(main|master)$/.test(name));
  return leading.flatMap(({ upstream }) => remoteOf(upstream) ?? []);
}
