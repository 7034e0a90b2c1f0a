import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/vocabulary.ts';
import type { DriveProbe } from '../host/drive-probe.ts';
import { driveSource } from '../host/drive-source.ts';
import type { Environment } from '../host/environment.ts';
import type { FileReader } from '../host/file-system.ts';
import type { Disks } from '../host/locate.ts';
import { hasAnswered, type MountedDrive, mountDrives } from './drives.ts';

/** The drives and settings that a scan works with. On another OS with no mount root it has no drives. */
export interface Machine extends Environment, Disks {
  mountRoot: string | undefined;
  mounted: MountedDrive[];
  config: Config;
}

export async function openMachine(
  environment: Environment,
  files: FileReader,
  probe: DriveProbe,
  preferredLetters?: readonly string[],
  loaded?: Config,
): Promise<Machine> {
  const config = loaded ?? (await loadConfig(environment, files));
  const source = driveSource(environment, files);
  const mounted = source ? await mountDrives(source, files, probe, preferredLetters) : [];
  return {
    env: environment.env,
    cwd: environment.cwd,
    platform: environment.platform,
    files,
    config,
    mountRoot: source?.mountRoot,
    mounted,
    drives: mounted
      .filter(hasAnswered)
      .toSorted((left, right) => Number(left.state === 'alias') - Number(right.state === 'alias')),
    lostDrives: mounted.filter((drive) => !hasAnswered(drive)),
  };
}
