// The small files that tie a worktree to its repository: the gitfile, `gitdir`, `commondir` and `locked`.
import { basename, dirname, join } from 'node:path';
import { errorCode, UserError } from '../host/errors.ts';
import { entryAt, exists, type FileReader, targetIdentityOf } from '../host/file-system.ts';
import { type Disks, readingsOf, unconvertedReadingsOf } from '../host/locate.ts';
import { isPlaceholder } from '../host/reparse-points.ts';
import { decodeText } from '../host/text-file.ts';

const MAX_POINTER_FILE_BYTES = 64 * 1024;

/** Our own locks are this prefix and a run's id. */
export const OWN_LOCK_PREFIX = 'drive-litter:';

/** Undefined if it is missing. Refuses what could block or flood the reader. */
export function readPointerFile(files: FileReader, hostPath: string): string | undefined {
  const stats = entryAt(files, hostPath);
  if (!stats) return undefined;
  const name = basename(hostPath);
  if (stats.isSymbolicLink()) throw new UserError(`${name} is a link`);
  if (!stats.isFile()) throw new UserError(`${name} is not a regular file`);
  if (isPlaceholder(hostPath, stats)) throw new UserError(`${name} is kept only in the cloud`);
  if (stats.size > MAX_POINTER_FILE_BYTES) throw new UserError(`${name} is too large to hold a path`);
  return decodeText(files.readFileSync(hostPath));
}

/** The path that a gitfile names, as it is spelled there. */
export function gitfileTarget(text: string): string {
  const [, target] = /^gitdir: ([^\0\r\n\ufffd]+?)[/\\]*\s*$/.exec(text) ?? [];
  if (!target) throw new UserError('.git is malformed: it has no readable "gitdir:" line');
  return target;
}

/** The tree that a back-pointer names, as it is spelled there. */
export function withoutDotGit(backPointer: string): string {
  return backPointer.trimEnd().replace(/([/\\]\.git)?[/\\]*$/i, '');
}

/** Every host path that a pointer written by any git, on any OS, may mean. */
export function pointerReadings(disks: Disks, spelling: string, base: string): string[] {
  return [...readingsOf(disks, spelling, base), ...unconvertedReadingsOf(disks, spelling)];
}

/** One entry under a repository's `worktrees` folder. */
export interface Registration {
  adminDir: string;
  /** The tree as the back-pointer spells it; undefined when there is no back-pointer. */
  spelling: string | undefined;
  /** The host paths that the spelling may mean. */
  readings: string[];
}

export function readRegistration(disks: Disks, adminDir: string): Registration {
  const spelling = withoutDotGit(readPointerFile(disks.files, join(adminDir, 'gitdir')) ?? '') || undefined;
  return { adminDir, spelling, readings: spelling ? pointerReadings(disks, spelling, adminDir) : [] };
}

export function namesTree(files: FileReader, { readings }: Pick<Registration, 'readings'>, tree: string): boolean {
  const identity = targetIdentityOf(files, tree);
  return identity !== undefined && readings.some((reading) => targetIdentityOf(files, reading) === identity);
}

/** The reading that holds a `.git`, if one does. */
export function liveTreeOf(files: FileReader, { readings }: Registration): string | undefined {
  return readings.find((reading) => exists(files, join(reading, '.git')));
}

/** Undefined when the worktree is not locked; empty when it is locked with no reason given. */
export function lockReasonOf(files: FileReader, adminDir: string): string | undefined {
  return readPointerFile(files, join(adminDir, 'locked'))?.trim();
}

/** The process that a lock's reason names, as agents' locks do: `claude agent a1 (pid 4242)`. */
export interface LockHolder {
  pid: number;
  /** Null when that cannot be told from here. A process id can be reused, so `true` may be another program. */
  alive: boolean | null;
}

/** Claude Code's. A person's lock holds until they lift it, whatever process its reason mentions. */
const AGENTS_LOCK = /^claude (?:agent|session) \S+ \(pid ([1-9]\d{0,8})(?: start [^()]+)?\)$/;

export function lockHolderOf(
  machine: Disks & { env: NodeJS.ProcessEnv },
  adminDir: string,
  reason: string,
): LockHolder | undefined {
  const pid = Number(AGENTS_LOCK.exec(reason)?.[1]);
  if (!pid) return undefined;
  // WSL sees neither the processes of Windows nor those of another distribution.
  const isVisible = !machine.env.WSL_DISTRO_NAME && isRegisteredHere(machine, adminDir);
  return { pid, alive: isVisible ? isAlive(pid) : null };
}

/** An agent locks a worktree as it makes it, so the path that its git wrote tells on which system it runs. */
function isRegisteredHere(disks: Disks, adminDir: string): boolean {
  const { spelling = '' } = readRegistration(disks, adminDir);
  if (disks.platform === 'win32') return /^[a-z]:/i.test(spelling);
  try {
    return spelling.startsWith('/') && exists(disks.files, dirname(spelling));
  } catch {
    // Such as a container's path under /root.
    return false;
  }
}

function isAlive(pid: number): boolean | null {
  try {
    // Signal 0 only asks, on Windows too.
    return process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) === 'EPERM') return true;
    return errorCode(error) === 'ESRCH' ? false : null;
  }
}
