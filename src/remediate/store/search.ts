// Finding something in the runs by its name, or by the end of its path.
import { causeOf } from '../../host/errors.ts';
import { entryAt, exists } from '../../host/file-system.ts';
import { childOf, type Place } from '../../paths/drive-map.ts';
import { matchesWildcard } from '../../paths/wildcard.ts';
import type { Unreadable } from '../../scan/finding.ts';
import { walkTree } from '../../scan/walk.ts';
import { stepContext } from '../execute.ts';
import { hostPathsOf } from '../partial/select.ts';
import type { RunHost } from '../run-host.ts';
import { shown } from '../safe-files.ts';
import { takenBy } from './contents.ts';
import type { History } from './runs.ts';

export interface NameMatch {
  runId: string;
  /** As it was before the run. */
  path: string;
  bytes: number;
}

const FILES_PER_REPORT = 1024;

function namesOf(path: string): string[] {
  return path.normalize().toLowerCase().split(/[/\\]/).filter(Boolean);
}

/** A path from a root or from the current folder is matched whole. */
function patternOf(host: RunHost, typed: string): string[] {
  const slashed = typed.replaceAll('\\', '/');
  const [hostPath] = /^(\.{0,2}(\/|$)|[a-z]:)/i.test(slashed) ? hostPathsOf(host.machine, slashed) : [];
  return namesOf(hostPath ? shown(host, hostPath) : typed);
}

/** Newest run first. A folder that matches stands for all that it holds. */
export function searchRuns(
  host: RunHost,
  history: History,
  typed: string,
): { matches: NameMatch[]; unreadable: Unreadable[] } {
  const { disk, keepGoing } = host;
  const pattern = patternOf(host, typed);
  const endsLikeIt = (names: readonly string[]): boolean =>
    names.length >= pattern.length &&
    pattern.every((wanted, index) => matchesWildcard(wanted, names.at(index - pattern.length) ?? ''));
  const matches: NameMatch[] = [];
  const unreadable = [...history.unreadable, ...history.runs.flatMap(({ problems }) => problems)];
  let seen = 0;

  function visit(runId: string, place: Place, names: string[], isMatch = endsLikeIt(names)): void {
    try {
      if (isMatch) matches.push({ runId, path: place.path, bytes: walkTree(disk, place, { keepGoing }).bytes });
      else if (names.at(-1) !== '.git' && entryAt(disk, place.hostPath)?.isDirectory()) {
        for (const name of disk.readdirSync(place.hostPath).sort()) {
          if (++seen % FILES_PER_REPORT === 0) keepGoing?.(place, seen);
          visit(runId, childOf(place, name), [...names, name.normalize().toLowerCase()]);
        }
      }
    } catch (error) {
      unreadable.push({ path: shown(host, place.hostPath), reason: causeOf(error) });
    }
  }

  for (const { runId, parts } of history.runs) {
    for (const { folder, journal } of parts) {
      const { context } = stepContext(host, runId, folder.hostPath);
      for (const { path, current } of journal.items.flatMap(({ steps }) => takenBy(steps, context))) {
        const names = namesOf(path);
        const isMatch = names.some((_, index) => endsLikeIt(names.slice(0, index + 1)));
        if (current === undefined && isMatch) matches.push({ runId, path, bytes: 0 });
        else if (current && exists(disk, current)) visit(runId, { path, hostPath: current }, names, isMatch);
      }
    }
  }
  return { matches, unreadable };
}
