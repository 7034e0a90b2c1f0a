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
  { env, cwd, platform }: Environment,
  files: FileReader,
  probe: DriveProbe,
  preferredLetters?: readonly string[],
): Promise<Machine> {
  const environment = { env, cwd, platform };
  const config = await loadConfig(environment, files);
  const source = driveSource(environment, files);
  const mounted = source ? await mountDrives(source, files, probe, preferredLetters) : [];
  return {
    ...environment,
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
