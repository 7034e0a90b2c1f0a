// The guard's view of this machine.
import type { Config } from '../config/vocabulary.ts';
import { driveSource } from '../host/drive-source.ts';
import type { Environment } from '../host/environment.ts';
import { diskReader, type FileReader } from '../host/file-system.ts';
import type { Disks } from '../host/locate.ts';
import { readAgentCwd } from '../paths/drive-map.ts';
import { homeIn } from '../shell/variables.ts';
import type { GuardContext } from './context.ts';
import { diskFacts } from './disk-facts.ts';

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
  const home = readAgentCwd(disks.drives, env.HOME ?? '') ?? homeIn(env);
  const temp = readAgentCwd(disks.drives, env.TEMP ?? '');
  const disk = diskFacts(disks, hostCwd);
  const isLinux = !assumesWindows && environment.platform !== 'win32' && hostCwd.startsWith('/');
  return { config, env, windows, cwd, hostCwd, home, temp, linuxDrives: isLinux ? disks.drives : undefined, disk };
}

/** Every letter that might be mounted, with none of them probed. */
export function localDisks(environment: Environment, files: FileReader): Disks {
  const drives = driveSource(environment, files)?.candidates ?? [];
  return { files, platform: environment.platform, drives, lostDrives: [] };
}
