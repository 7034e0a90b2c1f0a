// The guard's view of this machine. Drives are touched only when a rule asks, since a lost network drive blocks.
import { join, resolve } from 'node:path';
import type { Config } from '../config/vocabulary.ts';
import { driveSource } from '../host/drive-source.ts';
import type { Environment } from '../host/environment.ts';
import { diskReader, exists, type FileReader } from '../host/file-system.ts';
import { type Disks, locate } from '../host/locate.ts';
import { decodeText } from '../host/text.ts';
import { ancestry, childOf, type Place, readAgentCwd, toWindowsPath } from '../paths/drive-map.ts';
import { onDrive, sameName, type WindowsPath } from '../paths/windows-path.ts';
import { MAX_TEXT_BYTES } from '../shell/budget.ts';
import { isKnown } from '../shell/model.ts';
import { resolvePath } from '../shell/words.ts';
import { gitfileTarget, readLinkFile } from '../worktree/link-files.ts';
import { ASSUMED_DRIVES, type DiskFacts, type GuardContext } from './context.ts';

export interface LocalOptions {
  /** Whether the litter rules apply. The `guard` commands always assume so. */
  windows?: boolean;
  /** Without it, an agent whose folder is a Linux path gives Linux paths to its file tools. */
  assumesWindows?: boolean;
  files?: FileReader;
}

/** `environment.cwd` may be a host path or any spelling of a Windows one. Throws a UserError for a bad mount root. */
export function localContext(environment: Environment, config: Config, options: LocalOptions = {}): GuardContext {
  const { windows = true, assumesWindows = true, files = diskReader } = options;
  const { env, cwd: hostCwd } = environment;
  const disks = localDisks(environment, files);
  const cwd = readAgentCwd(disks.drives, hostCwd);
  const disk = diskFacts(disks, hostCwd);
  const isLinux = !assumesWindows && environment.platform !== 'win32' && hostCwd.startsWith('/');
  return { config, env, windows, cwd, hostCwd, linuxDrives: isLinux ? disks.drives : undefined, disk };
}

/** Every letter that might be mounted, with none of them probed. */
export function localDisks(environment: Environment, files: FileReader): Disks {
  const drives = driveSource(environment, files)?.candidates ?? [];
  return { files, platform: environment.platform, drives, lostDrives: [] };
}

function diskFacts(disks: Disks, hostCwd: string): DiskFacts {
  const { files } = disks;
  const isFolder = remembered((path) => files.statSync(locate(disks, path) ?? '').isDirectory());
  const readText = remembered((hostPath) => {
    const stats = files.statSync(hostPath);
    return stats.isFile() && stats.size <= MAX_TEXT_BYTES ? decodeText(files.readFileSync(hostPath)) : undefined;
  });
  return {
    isMounted: (letter) =>
      disks.drives.length > 0 ? isFolder(onDrive(letter)) === true : ASSUMED_DRIVES.includes(letter),
    isFolder: (path) => isFolder(path) ?? false,
    readScript(path, cwd) {
      // Opening a network path could block, or send credentials.
      if (!isKnown(path) || /^[/\\]{2}/.test(path)) return undefined;
      const onADrive = resolvePath('bash', path, cwd);
      return readText((onADrive && orAbsent(() => locate(disks, onADrive))) ?? resolve(hostCwd, path));
    },
    worktreeIn: remembered((path) => {
      const hostPath = locate(disks, path);
      return hostPath && files.lstatSync(hostPath).isDirectory() ? findWorktree(files, { path, hostPath }) : undefined;
    }),
    checkoutAround: remembered((path) => {
      const hostPath = locate(disks, path);
      const above = hostPath ? ancestry(hostPath).filter((folder) => folder !== hostPath) : [];
      const checkout = above.find((folder) => exists(files, join(folder, '.git')));
      return checkout && toWindowsPath(disks.drives, checkout);
    }),
  };
}

/** Keeps a hook quick on a huge tree. Worktrees lie near the top, and the search goes level by level. */
const MOST_FOLDERS_SEARCHED = 5000;

function findWorktree(files: FileReader, top: Place): WindowsPath | undefined {
  const queue = [top];
  for (const folder of queue) {
    for (const entry of orAbsent(() => files.readdirSync(folder.hostPath, { withFileTypes: true })) ?? []) {
      const child = childOf(folder, entry.name);
      if (sameName(entry.name, '.git')) {
        const target = entry.isFile() && orAbsent(() => gitfileTarget(readLinkFile(files, child.hostPath) ?? ''));
        if (target && /[/\\]worktrees[/\\][^/\\]+$/i.test(target)) return folder.path;
      } else if (entry.isDirectory() && entry.name !== 'node_modules' && queue.length < MOST_FOLDERS_SEARCHED) {
        queue.push(child);
      }
    }
  }
  return undefined;
}

function orAbsent<Fact>(read: () => Fact): Fact | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function remembered<Fact>(read: (path: string) => Fact): (path: string) => Fact | undefined {
  const facts = new Map<string, Fact | undefined>();
  return (path) => {
    if (!facts.has(path))
      facts.set(
        path,
        orAbsent(() => read(path)),
      );
    return facts.get(path);
  };
}
