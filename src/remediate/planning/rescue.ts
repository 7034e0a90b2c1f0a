import { locateReported } from '../../host/locate.ts';
import { placeOf } from '../../paths/drive-map.ts';
import type { Blocker } from '../../scan/finding.ts';
import type { Scanner, Scope } from '../../scan/scan.ts';
import { walkTree } from '../../scan/walk.ts';
import { type Comparison, Numbering, type Outcome, type Plan, refusal } from '../plan.ts';
import { blockedRoute } from '../route.ts';
import { shown } from '../safe-files.ts';
import { lackOfSpace } from '../steps/copy.ts';
import { storeFor } from '../store/store.ts';
import type { RunHost } from '../run-host.ts';
import { compareTrees, type Match, nearestExisting } from './compare.ts';
import { rescueSteps } from './rescue-steps.ts';
import type { Planner } from './sequences.ts';
import { namedTargets, type Target } from './targets.ts';

export async function planRescue(
  host: RunHost,
  scanner: Scanner,
  scope: Scope,
  paths: readonly string[],
): Promise<Plan> {
  const { machine } = host;
  const planner: Planner = { machine, numbering: new Numbering(), leaving: new Set() };
  const claimed = new Set<string>();
  const plan: Plan = { items: [], refusals: [] };

  for (const target of await namedTargets(scanner, scope, paths)) {
    const { path, hostPath, blockers } = target;
    const destination = destinationOf(host, target, scope);
    if (typeof destination !== 'string' || blockers.length > 0) {
      plan.refusals.push(refusal(path, ...blockers, ...(typeof destination === 'string' ? [] : [destination])));
      continue;
    }
    const matches = await compareTrees(host, target, destination, claimed);
    const copies = matches.filter((match) => match.status === 'missing' && match.crossesVolumes);
    const shortage =
      copies.length > 0 && lackOfSpace(host, nearestExisting(host, destination), sizeOf(host, copies).bytes);
    if (shortage) {
      plan.refusals.push(refusal(path, { reason: shortage, wayForward: 'free some space there' }));
      continue;
    }

    plan.refusals = plan.refusals.concat(matches.flatMap((match) => leftBehind(host, match) ?? []));
    const { steps, risks } = rescueSteps(planner, target, destination, matches);
    if (steps.length === 0) continue;
    const size = sizeOf(host, [...copies, ...matches.filter(({ status }) => status === 'identical')]);
    const store = storeFor(machine, hostPath, scope.project);
    plan.items.push({
      path,
      ...size,
      risks,
      steps,
      store,
      comparisons: matches.flatMap((match) => comparisonOf(host, match) ?? []),
    });
  }
  return plan;
}

/** The host path that the target was meant for, or why it cannot go there. */
function destinationOf(host: RunHost, { intendedPath }: Target, { project }: Scope): string | Blocker {
  if (!intendedPath)
    return { reason: 'where it was meant to go is not known', wayForward: 'clean it instead, or move it yourself' };
  const destination = locateReported(host.machine, intendedPath);
  if (!destination) return { reason: `the drive of ${intendedPath} is not available`, wayForward: 'mount it first' };

  const reason = blockedRoute(host, destination, project?.hostPath);
  return reason ? { reason, wayForward: 'links are never followed, so move it yourself' } : destination;
}

function sizeOf({ disk }: RunHost, matches: Match[]): { files: number; bytes: number } {
  const trees = matches.map(({ from }) => walkTree(disk, placeOf([], from)));
  return {
    files: trees.reduce((sum, { files }) => sum + files, 0),
    bytes: trees.reduce((sum, { bytes }) => sum + bytes, 0),
  };
}

function leftBehind(host: RunHost, match: Match): Outcome | undefined {
  if (match.status !== 'different') return undefined;
  return refusal(shown(host, match.from), {
    reason: match.reason,
    wayForward: 'it stays where it is, for you to merge or clean',
  });
}

function comparisonOf(host: RunHost, { status, from, to }: Match): Comparison | undefined {
  return status === 'emptied' ? undefined : { path: shown(host, from), intendedPath: shown(host, to), status };
}
