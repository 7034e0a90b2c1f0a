// The refs and reflogs that belong to one worktree, and that git forgets along with it.
import { join } from 'node:path';
import { PRIVATE_NAMESPACES, reflogCommits, reflogOf, refsToOtherObjects, reftableRefs } from '../git/refs.ts';
import { entryAt, exists, type FileReader, namesIn } from '../host/file-system.ts';
import type { Git } from '../host/git.ts';

export interface GitHost {
  files: FileReader;
  git: Git;
}

export function usesReftable(files: FileReader, gitDir: string): boolean {
  return exists(files, join(gitDir, 'reftable'));
}

/** The regular files at or below a path. */
export function filesUnder(files: FileReader, hostPath: string): string[] {
  const stats = entryAt(files, hostPath);
  if (!stats?.isDirectory()) return stats?.isFile() ? [hostPath] : [];
  return namesIn(files, hostPath).flatMap((name) => filesUnder(files, join(hostPath, name)));
}

/** Hardly any worktree has a ref of its own, and then git is not asked. */
export async function privateObjectRefs({ files, git }: GitHost, gitDir: string): Promise<string[]> {
  const mayHaveAny = usesReftable(files, gitDir) || exists(files, join(gitDir, 'refs', 'worktree'));
  return mayHaveAny ? refsToOtherObjects(git, gitDir) : [];
}

/** The object ids that a worktree's private refs and reflogs name. */
export async function privateTips({ files, git }: GitHost, gitDir: string, commonDir: string): Promise<string[]> {
  if (usesReftable(files, gitDir)) {
    // No command lists just a worktree's own reflogs, and HEAD's cannot be walked once its branch is gone.
    const shared = new Set(await reflogCommits(git, commonDir));
    const logged = (await reflogCommits(git, gitDir)).filter((id) => !shared.has(id));
    const refs = [...(await reftableRefs(git, gitDir))].filter(([name]) => name === 'HEAD' || name.startsWith('refs/'));
    return [...refs.map(([, id]) => id), ...logged, ...(await reflogOf(git, gitDir, 'HEAD'))];
  }
  return ['HEAD', ...PRIVATE_NAMESPACES]
    .flatMap((name) => [join(gitDir, name), join(gitDir, 'logs', name)])
    .flatMap((path) => filesUnder(files, path))
    .flatMap((file) => files.readFileSync(file, 'latin1').match(/(?<=^|^[0-9a-f]{40,64} )[0-9a-f]{40,64}/gm) ?? []);
}
