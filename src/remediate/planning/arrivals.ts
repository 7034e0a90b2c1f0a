// What a user should know of the things that a rescue brings to their intended paths.
import { isAbsolute, join } from 'node:path';
import { andMore } from '../../collections/wording.ts';
import { errorCode } from '../../host/errors.ts';
import { namesIn } from '../../host/file-system.ts';
import { readingsOf, routeFrom } from '../../host/locate.ts';
import { readDrivePath } from '../../paths/spellings.ts';
import type { Warning } from '../plan.ts';
import type { RunHost } from '../run-host.ts';
import { shown } from '../safe-files.ts';
import type { Match } from './compare.ts';
import { configurationRole } from './configuration-files.ts';
import type { FileHistory } from './file-history.ts';
import { PathSet } from '../../paths/path-set.ts';
import type { Item } from '../../selection/item.ts';

interface ArrivingFile {
  from: string;
  to: string;
  isLink: boolean;
}

function* filesIn(
  host: RunHost,
  from: string,
  to: string,
  skips: (folder: string) => boolean,
): Generator<ArrivingFile> {
  const stats = host.disk.lstatSync(from);
  if (!stats.isDirectory()) return yield { from, to, isLink: stats.isSymbolicLink() };
  if (skips(from)) return;
  for (const entry of host.disk.readdirSync(from, { withFileTypes: true })) {
    const [source, destination] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) yield* filesIn(host, source, destination, skips);
    else yield { from: source, to: destination, isLink: entry.isSymbolicLink() };
  }
}

/**
 * Gives an arriving match its warnings. With `holdBack`, the files that they are about stay, and a folder that holds
 * one becomes several matches. `checkouts` are passed over: one moves whole, and its files configure it wherever it is.
 */
export function withWarnings(
  host: RunHost,
  match: Match,
  checkouts: ReadonlySet<string>,
  history: FileHistory,
  holdBack: boolean,
): Match[] {
  const warned = new Map<string, Warning[]>();
  const skips = (folder: string): boolean => checkouts.has(folder) || /[/\\]node_modules$/.test(folder);
  for (const { from, to } of filesIn(host, match.from, match.to, skips)) {
    const [latest] = match.status === 'missing' ? history.changesTo(to) : [];
    const role = configurationRole(to);
    if (!role && latest?.blobId !== null) continue;
    const about = { path: shown(host, from), intendedPath: shown(host, to), heldBack: holdBack };
    warned.set(from, [
      ...(latest?.blobId === null ? [{ ...about, type: 'deleted-on-purpose' as const, commit: latest.commit }] : []),
      ...(role ? [{ ...about, type: 'configuration' as const, role }] : []),
    ]);
  }
  if (warned.size === 0) return [match];
  if (!holdBack) return [{ ...match, warnings: [...warned.values()].flat() }];

  const held = new PathSet(warned.keys());
  const split = (piece: Match): Match[] => {
    const { from, to } = piece;
    const warnings = warned.get(from);
    if (warnings) return [{ ...piece, warnings, settled: undefined, obstacle: 'it is held back' }];
    if (!held.hasBelow(from)) return [piece];
    return namesIn(host.disk, from)
      .sort()
      .flatMap((name) => split({ status: 'missing', from: join(from, name), to: join(to, name) }));
  };
  return split(match);
}

/** Undefined for a link of WSL's or Cygwin's, which Node cannot read. */
function targetOf({ disk }: RunHost, link: string): string | undefined {
  try {
    return disk.readlinkSync(link);
  } catch (error) {
    if (errorCode(error) === 'EINVAL') return undefined;
    throw error;
  }
}

/** Links keep their targets as written, so an absolute one to a place that moves too will lead nowhere. */
export function danglingLinkNotes(host: RunHost, { hostPath, path }: Item, arriving: readonly Match[]): string[] {
  const { machine, disk } = host;
  const leadsInside = (link: string): boolean => {
    const target = targetOf(host, link) ?? '';
    const isRelative = !isAbsolute(target) && !readDrivePath(target);
    return !isRelative && readingsOf(machine, target, hostPath).some((place) => routeFrom(disk, hostPath, place));
  };
  const dangling: string[] = [];
  for (const { from, to } of arriving) {
    for (const file of filesIn(host, from, to, () => false)) {
      if (file.isLink && leadsInside(file.from)) dangling.push(file.to);
    }
  }
  const [first] = dangling.sort();
  if (!first) return [];
  const links = dangling.length === 1 ? 'is a link that leads' : `${andMore(dangling.length - 1)} are links that lead`;
  return [
    `${shown(host, first)} ${links} into ${path} by an absolute path, and will dangle. If a package manager such as pnpm made them, reinstall the packages afterwards.`,
  ];
}
