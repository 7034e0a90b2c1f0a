// What a run's items hold at this moment, and where the second copies of their files are.
import { basename, dirname, join } from 'node:path';
import { hostPathHolds, isOnDrive, pathBelow } from '../../paths/drive-map.ts';
import { readPhantom } from '../../paths/phantom.ts';
import { segmentsOf } from '../../paths/windows-path.ts';
import { tempPath } from '../../scan/kinds/variables.ts';
import { type Proof, proveSpare, type StowedCheckout, type Subject } from '../../scan/second-copies/prove.ts';
import { type RiskCounts, risksIn, totalRisks } from '../../worktree/risks.ts';
import { displayed, type RunHost, unlessUnreachable } from '../run-host.ts';
import { shown } from '../safe-files.ts';
import type { Step, StepOf } from '../step.ts';
import { pathsOf } from '../steps/entry.ts';
import type { StepContext } from '../steps/handler.ts';
import { endsOf } from '../steps/move.ts';
import type { JournalItem } from '../store/journal.ts';
import { entryFilesOf } from './entry-files.ts';

/** One quarantined tree, a parked entry that has none, or a person's file in a parked entry. */
interface Holding {
  step: StepOf<'quarantine' | 'park'>;
  subject: Subject;
  /** Where a rescue left the same files, as a location. */
  copy: string | undefined;
  /** With a `copy`: the host paths of the only copies. */
  unmatched: string[];
  /** A clause for each thing in it that could not be read. */
  unread: string[];
}

export interface ProvenHolding extends Holding {
  proof: Proof;
}

export interface StoredItem {
  item: JournalItem;
  context: StepContext;
  /** Files that need no proof. */
  disregard?: Subject['disregard'];
}

/** One proof for all, so that no quarantined file vouches for another and git is asked once for each repository. */
export async function proveItems<Stored extends StoredItem>(
  host: RunHost,
  stored: readonly Stored[],
): Promise<(Stored & { holdings: ProvenHolding[] })[]> {
  const holdings = stored.map(holdingsOf);
  const proofs = await proveSpare(
    host,
    holdings.flat().map(({ subject }) => subject),
  );
  let next = 0;
  return stored.map((each, index) => ({
    ...each,
    holdings: (holdings[index] ?? []).map((holding) => ({ ...holding, proof: proofs[next++] as Proof })),
  }));
}

function holdingsOf({ item: { steps }, context, disregard }: StoredItem): Holding[] {
  const parks = new Map(steps.flatMap((step) => (step.type === 'park' ? [[step.entry.number, step]] : [])));
  const copies = new Map(steps.flatMap((step) => (step.type === 'copy' ? [[step.from, step.to]] : [])));
  const stows = steps.filter((step) => step.type === 'stow-gitfile');
  const treeless = new Set(parks.values());

  const trees = steps
    .filter((step) => step.type === 'quarantine')
    .flatMap((step): Holding[] => {
      const ends = unlessUnreachable(() => endsOf(step, context));
      const hostPath = ends?.current ?? join(context.runFolder, step.slot);
      const stowed = stows.flatMap(({ tree, route, slot, owner }): StowedCheckout[] => {
        const folder = tree === step.slot && dirname(join(context.runFolder, tree, ...route));
        if (!folder || !hostPathHolds(hostPath, folder)) return [];
        const park = owner && parks.get(owner.entry.number);
        const parked = park && parkedOf(park, context);
        const depth = owner?.depth ?? 0;
        if (park && depth === 0) treeless.delete(park);
        const formerHostPath = (ends?.origin ?? hostPath) + folder.slice(hostPath.length);
        return [
          {
            hostPath: folder,
            formerHostPath,
            gitfile: join(context.runFolder, slot),
            ...(depth === 0 ? { parked } : { parkedIn: parked && { gitDir: parked.gitDir, depth } }),
          },
        ];
      });
      const copy = step.receipt ? copies.get(step.path) : step.sameAs;
      const path = displayed(step.path);
      const intended = copy ?? step.intendedPath;
      const [unmatched, unread]: [string[], string[]] = [[], []];
      const subject: Subject = {
        path,
        hostPath,
        formerHostPath: ends?.origin,
        intendedPath: intended ? displayed(intended) : intendedByName(path, context),
        isThrowaway: step.throwaway,
        stowed,
        disregard,
        onOnlyCopy: copy ? (file) => void unmatched.push(file) : undefined,
        onUnread: (file) => void unread.push(`${shown(context, file)} could not be read`),
      };
      return [{ step, subject, copy, unmatched, unread }];
    });

  const entries = Array.from(treeless, (step): Holding => {
    const hostPath = join(context.runFolder, `no-tree-${basename(step.entry.adminDir)}`);
    const stowed = [{ hostPath, formerHostPath: hostPath, parked: parkedOf(step, context) }];
    return {
      step,
      subject: { path: step.entry.tree, hostPath, intendedPath: null, stowed },
      copy: undefined,
      unmatched: [],
      unread: [],
    };
  });
  const entryFiles = [...parks.values()].flatMap((step) => {
    const paths = unlessUnreachable(() => pathsOf(step.entry, context));
    return (paths ? entryFilesOf(paths, context) : []).map(
      (subject): Holding => ({ step, subject: { ...subject, disregard }, copy: undefined, unmatched: [], unread: [] }),
    );
  });
  return [...trees, ...entries, ...entryFiles];
}

/** Where the quarantined trees of these steps lie now. */
export function quarantinedTreesOf(steps: readonly Step[], context: StepContext): string[] {
  return steps.flatMap(
    (step) => (step.type === 'quarantine' && unlessUnreachable(() => endsOf(step, context).current)) || [],
  );
}

export function parkedDirsOf(steps: readonly Step[], context: StepContext): string[] {
  return steps.flatMap(
    (step) => (step.type === 'park' && unlessUnreachable(() => pathsOf(step.entry, context).parkedDir)) || [],
  );
}

function parkedOf({ entry, head }: StepOf<'park'>, context: StepContext): StowedCheckout['parked'] {
  const paths = unlessUnreachable(() => pathsOf(entry, context));
  return paths && { gitDir: paths.parkedDir, commonDir: paths.commonDir, head };
}

/** A journal in format 1 has no intended paths, but the names at a drive's root tell them. */
function intendedByName(path: string, { machine }: StepContext): string | null {
  if (!isOnDrive({ path })) return null;
  const [top = '', ...below] = segmentsOf(path);
  const temp = top.toLowerCase() === 'tmp' && tempPath(machine);
  return temp ? pathBelow(temp, ...below) : (readPhantom(path)?.intended ?? null);
}

/** The risks that stay with an item once a part of it has been taken out. */
export async function risksLeft(item: JournalItem, part: JournalItem, context: StepContext): Promise<RiskCounts> {
  if (risksIn(item.risks).length === 0) return {};
  const [proven] = await proveItems(context, [{ item: part, context }]);
  const leaving = totalRisks(proven?.holdings.map(({ proof }) => proof.risks) ?? []);
  return totalRisks(risksIn(item.risks).map((risk) => ({ [risk]: (item.risks[risk] ?? 0) - (leaving[risk] ?? 0) })));
}
