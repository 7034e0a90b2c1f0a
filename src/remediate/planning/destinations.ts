// Where a rescue sends each of its targets.
import { dirname, join } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { homeFolder } from '../../host/environment.ts';
import { UserError } from '../../host/errors.ts';
import { entryAt, exists } from '../../host/file-system.ts';
import { createListings } from '../../host/listing.ts';
import { locateReported, readingsOf } from '../../host/locate.ts';
import { ancestry, hostSegmentsBelow } from '../../paths/drive-map.ts';
import type { Blocker } from '../../scan/finding.ts';
import type { Part } from '../../scan/parts.ts';
import { blockedRoute } from '../safe-files.ts';
import type { RunHost } from '../run-host.ts';
import type { Item } from '../../selection/item.ts';
import type { Planner } from './planner.ts';

/** Gives the host path that a target goes to, or why it cannot. `to` is the typed folder that takes what is `named`. */
export function destinationFinder(
  { host, machine, project }: Planner,
  named: readonly Part[],
  to: string | undefined,
): (target: Item) => string | Blocker {
  const folder = to === undefined ? undefined : typedFolder(host, to);
  const tops = new Set(named.map(({ part }) => part.hostPath));
  const listings = createListings(machine.files);
  const locate = remembering((path) => locateReported(machine, path));

  /** By host names, since a name with a backslash in it cannot be read back from a Windows path. */
  function follow(from: string, hostPath: string, start: string): string | Blocker {
    const destination = (hostSegmentsBelow(from, hostPath) ?? []).reduce(
      (above, name) => join(above, listings(above).find(name) ?? name),
      start,
    );
    const reason = blockedRoute(host, destination, project?.hostPath);
    return reason ? { reason, wayForward: 'links are never followed, so name a real folder with --to' } : destination;
  }

  return (target) => {
    const { hostPath, source } = target;
    if (folder)
      return follow(dirname(ancestry(hostPath).find((above) => tops.has(above)) ?? hostPath), hostPath, folder);
    const root = source?.root ?? target;
    const { intendedPath } = root;
    if (!intendedPath)
      return { reason: 'where it was meant to go is not known', wayForward: 'name a folder with --to, or clean it' };
    const start = locate(intendedPath);
    if (start) return follow(root.hostPath, hostPath, start);
    return {
      reason: `the drive of ${intendedPath} is not available`,
      wayForward: 'mount it, or name a folder with --to',
    };
  };
}

/** The folder that `--to` names. It need not exist yet. */
export function typedFolder({ machine, disk }: RunHost, typed: string): string {
  if (!typed) throw new UserError('--to needs a folder');
  if (/^[a-z]:[^/\\]/i.test(typed))
    throw new UserError(`--to ${typed} is not a whole path`, 'Bash drops unquoted backslashes: use forward slashes.');
  // PowerShell and cmd pass a ~ on as it is, and a folder of that name would be new litter.
  const path = typed.replace(/^~(?=$|[/\\])/, () => homeFolder(machine));
  const readings = readingsOf(machine, path, machine.cwd);
  const folder = readings.find((reading) => exists(disk, reading)) ?? readings[0];
  if (!folder) throw new UserError(`--to ${typed} is not on a drive that is mounted`);
  if (/^(%\w+%|\$[\w:{}]+)($|[/\\])/.test(typed))
    throw new UserError(`--to ${typed} starts with a variable that your shell did not expand`, 'Write the path out.');
  if (entryAt(disk, folder)?.isFile()) throw new UserError(`--to ${typed} is not a folder`);
  return folder;
}
