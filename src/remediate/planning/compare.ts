// Decides, entry by entry, what rescuing a tree means for the place that it was meant to be.
import { basename, dirname, join } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { entryAt, identityOf, namesIn } from '../../host/file-system.ts';
import { Listing } from '../../host/listing.ts';
import { routeFrom } from '../../host/locate.ts';
import { ancestry, isDriveRoot } from '../../paths/drive-map.ts';
import { QUARANTINE_FOLDER } from '../../scan/finding.ts';
import type { Repository } from '../../worktree/classify.ts';
import { registrationsOf } from '../../worktree/registrations.ts';
import { haveSameContent } from '../digest.ts';
import type { Comparison } from '../plan.ts';
import { shown } from '../safe-files.ts';
import type { Planner } from './planner.ts';
import { isStale } from './sequences.ts';
import type { Item } from '../../selection/item.ts';

/** An entry of the litter and its destination, as host paths. */
export interface Match extends Omit<Comparison, 'path' | 'intendedPath'> {
  from: string;
  to: string;
  /** Why it stays where it is. */
  obstacle?: string;
  /** Both are plain files, so that one can take the other's place. */
  differsFromTwin?: boolean;
  replacesEmptyFolder?: boolean;
}

/** Whether the litter's entry ends up at its destination. */
export function arrives({ status, settled, obstacle }: Match): boolean {
  return !obstacle && (status === 'missing' || settled === 'litter');
}

/** For each folder, the checkouts at or below it. */
export function checkoutsByFolder(repositories: readonly Repository[]): (hostPath: string) => Repository[] {
  const below = remembering((): Repository[] => []);
  for (const repository of repositories) {
    for (const folder of ancestry(repository.hostPath)) below(folder).push(repository);
  }
  return below;
}

export interface ComparedTrees {
  matches: Match[];
  /** The litter's empty folders that exist at the destination too. */
  emptyFolders: string[];
}

/** Goes down as far as both sides have a folder. */
export async function compareTrees(planner: Planner, target: Item, destination: string): Promise<ComparedTrees> {
  const { host, machine, arriving } = planner;
  const { disk } = host;
  const live = target.repositories.filter((repository) => !isStale(repository));
  const checkouts = new Set(live.map(({ hostPath }) => hostPath));
  const rivalEntry = rivalFinder(planner, live);
  const matches: Match[] = [];
  const emptyFolders: string[] = [];
  const claimed = new Set<string>();

  async function matchOf(from: string, to: string): Promise<Match | undefined> {
    const [source, existing] = [disk.lstatSync(from), entryAt(disk, to)];
    const stays = (obstacle: string): Match => ({ status: 'different', from, to, obstacle });
    const key = to.toLowerCase();
    if (claimed.has(key) || arriving.hasAtOrAbove(key) || (!existing && arriving.hasBelow(key)))
      return stays(`something else in this rescue is going to ${shown(host, to)}; rescue again afterwards`);
    const forbidden = whyForbidden(planner, target, from, to);
    if (forbidden) return stays(forbidden);

    const isWhole = checkouts.has(from);
    if (!existing || (isWhole && existing.isDirectory() && namesIn(disk, to).length === 0)) {
      if (existing && planner.holdsCwd(to))
        return stays(`${shown(host, to)} is the current folder, which cannot be replaced`);
      const rival = rivalEntry(from, to);
      if (rival) return stays(`git already lists another worktree at ${shown(host, rival)}`);
      claimed.add(key);
      return { status: 'missing', from, to, replacesEmptyFolder: existing !== undefined };
    }
    if (isWhole) return stays(`${shown(host, to)} exists, and a git checkout moves whole or not at all`);
    // Under a mount root a drive may itself be a link.
    if (source.isDirectory() && (existing.isDirectory() || isDriveRoot(machine.drives, to))) return undefined;
    if (await haveSameContent(host, from, to)) return { status: 'identical', from, to };
    if (existing.isSymbolicLink()) return stays(`${shown(host, to)} is a link, which is never followed`);
    const differsFromTwin = source.isFile() && existing.isFile();
    if (differsFromTwin) claimed.add(key);
    return { ...stays(`${shown(host, to)} exists and is different`), differsFromTwin };
  }

  async function visit(from: string, to: string): Promise<void> {
    const match = await matchOf(from, to);
    if (match) return void matches.push(match);
    const names = namesIn(disk, from).sort();
    if (names.length === 0) emptyFolders.push(from);
    const present = new Listing(disk, to);
    for (const name of names) await visit(join(from, name), join(to, present.spellingsOf(name)[0] ?? name));
  }

  await visit(target.hostPath, destination);
  return { matches, emptyFolders };
}

function whyForbidden({ host, leaving }: Planner, target: Item, from: string, to: string): string | undefined {
  const { disk } = host;
  const store = ancestry(to).find(
    (folder) =>
      basename(folder).toLowerCase() === QUARANTINE_FOLDER && isDriveRoot(host.machine.drives, dirname(folder)),
  );
  if (store) return `${shown(host, store)} is the quarantine`;
  if (leaving.hasAtOrAbove(to)) return `${shown(host, to)} is taken away by this same plan`;
  // D:\d\d\x was meant for D:\d\x, and a file there would be compared with the phantom itself.
  const identity = identityOf(disk, to);
  const isInsideSource =
    identity === identityOf(disk, target.hostPath) || (from === target.hostPath && routeFrom(disk, from, to));
  return isInsideSource ? `${shown(host, to)} is part of this litter` : undefined;
}

/** A second entry for one path would leave git unable to tell the two apart. */
function rivalFinder({ machine }: Planner, live: Repository[]): (from: string, to: string) => string | undefined {
  const registeredIn = checkoutsByFolder(live.filter(({ gitfile, state }) => gitfile && state !== 'copy'));
  const entriesByTree = remembering(
    (commonDir) => new Map(registrationsOf(machine, commonDir).map((entry) => [entry.readings[0], entry.adminDir])),
  );
  return (from, to) => {
    for (const { hostPath, gitDir, commonDir } of registeredIn(from)) {
      const tree = to + hostPath.slice(from.length);
      const listed = gitDir && commonDir && entriesByTree(commonDir).get(tree);
      if (listed && listed !== gitDir) return tree;
    }
    return undefined;
  };
}
