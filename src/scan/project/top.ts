// A glance at the top of the current repository, for the start note and a bare scan. It starts no process.
import { join } from 'node:path';
import { ignorePolicy } from '../../config/ignore.ts';
import { checkoutTopOf } from '../../host/dot-git.ts';
import { errorCode } from '../../host/errors.ts';
import { localFileAt } from '../../host/file-system.ts';
import { childOf, type Place, placeOf } from '../../paths/drive-map.ts';
import type { Candidate } from '../finding.ts';
import { projectJudge } from '../kinds/index.ts';
import type { Machine } from '../machine.ts';

export interface TopLitter {
  project: Place;
  candidates: Candidate[];
}

const MAX_INDEX_BYTES = 64 * 1024 * 1024;

/** Undefined outside a repository, and when nothing is seen. Nothing is called clean on the strength of it. */
export async function litterAtTop(machine: Machine): Promise<TopLitter | undefined> {
  const { files, cwd, drives } = machine;
  try {
    const top = checkoutTopOf(files, cwd);
    if (!top) return undefined;
    const project = placeOf(drives, top);
    const judge = projectJudge(machine, project);
    const matches = files.readdirSync(top, { withFileTypes: true }).flatMap((entry) => {
      const match = !entry.isSymbolicLink() && judge(entry, () => project);
      return match ? { name: entry.name, candidate: { ...childOf(project, entry.name), ...match } } : [];
    });
    if (matches.length === 0) return undefined;

    const ignored = ignorePolicy(machine);
    const index = await readIndex(machine, project);
    const candidates = matches
      .filter(({ name, candidate }) => !ignored.covers(candidate.hostPath) && !isListed(index, name))
      .map(({ candidate }) => candidate);
    return candidates.length > 0 ? { project, candidates } : undefined;
  } catch (error) {
    if (!errorCode(error)) throw error;
    return undefined;
  }
}

async function readIndex(machine: Machine, project: Place): Promise<Buffer> {
  const { readCheckouts } = await import('../../worktree/checkout.ts');
  const gitDir = readCheckouts(machine, [{ ...project, bare: false }])[0]?.gitDir;
  const path = gitDir && join(gitDir, 'index');
  const stats = path && localFileAt(machine.files, path);
  return stats && stats.size <= MAX_INDEX_BYTES ? machine.files.readFileSync(path) : Buffer.alloc(0);
}

/**
 * Whether git's index lists a path that starts with this name. Each path follows its own length, in 12 bits, and ends
 * in a zero. A compressed or split index gives no such match, so there a tracked name is mentioned too.
 */
function isListed(index: Buffer, name: string): boolean {
  for (const start of [`${name}\0`, `${name}/`]) {
    for (let at = index.indexOf(start, 4); at >= 0; at = index.indexOf(start, at + 1)) {
      const length = index.indexOf(0, at) - at;
      // Two bytes of further flags may come between.
      if ([2, 4].some((gap) => (index.readUInt16BE(at - gap) & 0xfff) === length)) return true;
    }
  }
  return false;
}
