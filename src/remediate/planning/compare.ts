// Decides, entry by entry, what rescuing a tree means for the place that it was meant to be.
import { basename, dirname, join } from 'node:path';
import { entryAt, exists, identityOf, namesIn } from '../../host/file-system.ts';
import { foldersHolding, routeFrom } from '../../host/locate.ts';
import { ancestry, hostPathHolds, isDriveRoot, toWindowsPath } from '../../paths/drive-map.ts';
import { QUARANTINE_FOLDER } from '../../scan/finding.ts';
import { registrationsOf } from '../../worktree/registrations.ts';
import { haveSameContent } from '../digest.ts';
import { shown } from '../safe-files.ts';
import type { RunHost } from '../run-host.ts';
import type { Target } from './targets.ts';

export interface Move {
  status: 'missing';
  from: string;
  to: string;
  crossesVolumes: boolean;
  replacesEmptyFolder: boolean;
}

/** `from` and `to` are host paths. An `emptied` folder exists at both, and has had all of its entries dealt with. */
export type Match =
  | Move
  | { status: 'identical' | 'emptied'; from: string; to: string }
  | { status: 'different'; from: string; to: string; reason: string };

/** Children come before their folder. `claimed` holds the destinations that the plan has already given away. */
export async function compareTrees(
  host: RunHost,
  target: Target,
  destination: string,
  claimed: Set<string>,
): Promise<Match[]> {
  const { disk } = host;
  const checkouts = new Set(
    target.repositories.filter(({ state }) => state !== 'stale').map(({ hostPath }) => hostPath),
  );
  const matches: Match[] = [];

  /** These three return whether everything at `from` leaves. */
  function record(match: Match): boolean {
    matches.push(match);
    return match.status !== 'different';
  }

  async function visit(from: string, to: string): Promise<boolean> {
    const [source, existing] = [disk.lstatSync(from), entryAt(disk, to)];
    const stays = (reason: string): boolean => record({ status: 'different', from, to, reason });
    const forbidden = whyForbidden(host, target, from, to, claimed);
    if (forbidden) return stays(forbidden);

    const isWhole = checkouts.has(from);
    if (!existing || (isWhole && existing.isDirectory() && namesIn(disk, to).length === 0)) {
      if (existing && foldersHolding(disk, host.machine.cwd).has(identityOf(disk, to)))
        return stays(`${shown(host, to)} is the current folder, which cannot be replaced`);
      const rival = rivalEntry(host, target, from, to);
      if (rival) return stays(`git already lists another worktree at ${shown(host, rival)}`);
      claimed.add(to.toLowerCase());
      const crossesVolumes = areOnDifferentVolumes(host, from, to);
      return record({ status: 'missing', from, to, crossesVolumes, replacesEmptyFolder: existing !== undefined });
    }
    if (isWhole) return stays(`${shown(host, to)} exists, and a git checkout moves whole or not at all`);
    // Under a mount root a drive may itself be a link.
    if (source.isDirectory() && (existing.isDirectory() || isDriveRoot(host.machine.drives, to)))
      return visitChildren(from, to);
    if (await haveSameContent(host, from, to)) return record({ status: 'identical', from, to });
    return stays(
      existing.isSymbolicLink()
        ? `${shown(host, to)} is a link, which is never followed`
        : `${shown(host, to)} exists and is different`,
    );
  }

  async function visitChildren(from: string, to: string): Promise<boolean> {
    const present = namesIn(disk, to);
    const [exact, byLowerCase] = [new Set(present), new Map(present.map((name) => [name.toLowerCase(), name]))];
    let allLeave = true;
    for (const name of namesIn(disk, from).sort()) {
      const counterpart = exact.has(name) ? name : (byLowerCase.get(name.toLowerCase()) ?? name);
      allLeave = (await visit(join(from, name), join(to, counterpart))) && allLeave;
    }
    return allLeave && record({ status: 'emptied', from, to });
  }

  await visit(target.hostPath, destination);
  return matches;
}

export function nearestExisting({ disk }: RunHost, hostPath: string): string {
  return ancestry(hostPath).find((folder) => exists(disk, folder)) ?? hostPath;
}

function areOnDifferentVolumes(host: RunHost, from: string, to: string): boolean {
  const { disk, machine } = host;
  const letterOf = (hostPath: string): string | undefined => toWindowsPath(machine.drives, hostPath)?.charAt(0);
  return (
    letterOf(from) !== letterOf(to) ||
    disk.lstatSync(from).dev !== disk.statSync(nearestExisting(host, dirname(to))).dev
  );
}

function whyForbidden(
  host: RunHost,
  target: Target,
  from: string,
  to: string,
  claimed: Set<string>,
): string | undefined {
  const { disk } = host;
  if (claimed.has(to.toLowerCase()))
    return `something else in this rescue is going to ${shown(host, to)}; rescue again afterwards`;
  const store = ancestry(to).find(
    (folder) =>
      basename(folder).toLowerCase() === QUARANTINE_FOLDER && isDriveRoot(host.machine.drives, dirname(folder)),
  );
  if (store) return `${shown(host, store)} is the quarantine`;
  // D:\d\d\x was meant for D:\d\x, and a file there would be compared with the phantom itself.
  const identity = identityOf(disk, to);
  const isInsideSource =
    identity === identityOf(disk, target.hostPath) || (from === target.hostPath && routeFrom(disk, from, to));
  return isInsideSource ? `${shown(host, to)} is part of this litter` : undefined;
}

/** A second entry for one path would leave git unable to tell the two apart. */
function rivalEntry({ machine }: RunHost, { repositories }: Target, from: string, to: string): string | undefined {
  for (const { state, hostPath, gitDir, commonDir } of repositories) {
    if (state !== 'registered' || !commonDir || !hostPathHolds(from, hostPath)) continue;
    const tree = to + hostPath.slice(from.length);
    const isTaken = registrationsOf(machine, commonDir).some(
      ({ adminDir, readings }) => adminDir !== gitDir && readings[0] === tree,
    );
    if (isTaken) return tree;
  }
  return undefined;
}
