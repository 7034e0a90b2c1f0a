// What the verdict needs to know of something in a quarantine.
import { dirname, join } from 'node:path';
import { remembering } from '../../collections/maps.ts';
import { entryAt, exists } from '../../host/file-system.ts';
import { ancestry } from '../../paths/drive-map.ts';
import { totalOnlyCopies } from '../../scan/second-copies/prove.ts';
import type { Facts } from '../../selection/item.ts';
import { type RiskCounts, totalRisks } from '../../worktree/risks.ts';
import { DELETED_LAST } from '../delete-tree.ts';
import type { RunHost } from '../run-host.ts';
import { explain } from '../safe-files.ts';
import type { JournalItem } from '../store/journal.ts';
import { type ProvenHolding, parkedDirsOf, proveItems, type StoredItem, quarantinedTreesOf } from './contents.ts';
import { dependantsOf } from './dependants.ts';
import { proofOfOriginal } from './rescued-copy.ts';

export interface PurgeCandidate extends StoredItem {
  /** The journal's item, of which `item` may be only a part. */
  listed: JournalItem;
  /** An earlier purge began to delete it. */
  isBegun: boolean;
}

export type StoredProof = NonNullable<Facts['proof']>;

type Proven<Stored> = Stored & { holdings: ProvenHolding[] };

/** A link to an install is known by its `package.json`, and a sparse checkout's patterns by its settings. */
const SPARE_BY_NEIGHBOUR = /[/\\](node_modules|info[/\\]sparse-checkout)$/i;

/** `repositories` are the common dirs that may borrow objects from a clone in the quarantine. */
export async function withFacts<Stored extends PurgeCandidate>(
  host: RunHost,
  candidates: readonly Stored[],
  repositories: ReadonlySet<string>,
): Promise<(Stored & { facts: Facts & { proof: StoredProof } })[]> {
  const proven = await proveItems(
    host,
    candidates.map((candidate) => ({ ...candidate, disregard: provenEarlier(candidate) })),
  );
  // Only the checkout around a part can say which of its files are committed, and which must not pass for rebuildable.
  const parts = proven.filter(({ item, listed }) => item !== listed);
  const inTheirItems = await proveItems(
    host,
    parts.map((part) => ({ part, context: part.context, item: part.listed, disregard: outside(part) })),
  );
  const wholeOf = new Map(inTheirItems.map((whole) => [whole.part, whole]));

  const judged = [];
  for (const each of proven) {
    const { item, context, isBegun } = each;
    const whole = wholeOf.get(each);
    const proof = await proofOf(each);
    if (whole) {
      const { onlyCopies, doubts } = await proofOf(whole);
      Object.assign(proof, { onlyCopies, doubts: [...new Set([...proof.doubts, ...doubts])] });
    }
    let neededBecause: string[] = [];
    try {
      if (!isBegun) neededBecause = dependantsOf(item.steps, repositories, context);
    } catch (error) {
      proof.doubts.push(`whether anything needs it is unknown (${explain(context, error)})`);
    }
    judged.push({ ...each, facts: { path: item.path, hostPath: context.runFolder, proof, neededBecause } });
  }
  return judged;
}

/**
 * Half an install, a cache or a rescued git dir cannot be proven, and neither can a part without the checkout around
 * it, so there only what was written since is proven again. Any other file must still have its second copy.
 */
function provenEarlier({ item: { provenAt, steps }, context }: PurgeCandidate): StoredItem['disregard'] {
  if (provenAt === undefined) return undefined;
  const { disk, runFolder } = context;
  const provenMs = Date.parse(provenAt);
  const trees = steps.filter((step) => step.type === 'quarantine');
  const madeName = trees.some(({ receipt }) => receipt) ? /(node_modules|\.git)$/i : /node_modules$/i;
  const isBeyondProof = trees.some(
    ({ within, path }) => within || path.split(/[/\\]/).some((name) => madeName.test(name)),
  );
  const isToolMade: (folder: string) => boolean = remembering(
    (folder) =>
      folder !== runFolder &&
      folder !== dirname(folder) &&
      (madeName.test(folder) ||
        DELETED_LAST.some((marker) => exists(disk, join(folder, marker))) ||
        isToolMade(dirname(folder))),
  );
  return (hostPath) => {
    if (!isBeyondProof && !SPARE_BY_NEIGHBOUR.test(hostPath) && !isToolMade(dirname(hostPath))) return false;
    const stats = entryAt(disk, hostPath);
    return !stats || Math.floor(Math.max(stats.mtimeMs, stats.birthtimeMs)) <= provenMs;
  };
}

function outside({ item, context }: PurgeCandidate): StoredItem['disregard'] {
  const own = new Set([...quarantinedTreesOf(item.steps, context), ...parkedDirsOf(item.steps, context)]);
  return (hostPath) => !own.has(hostPath) && !ancestry(dirname(hostPath)).some((folder) => own.has(folder));
}

async function proofOf({
  holdings,
  context,
  isBegun,
}: Proven<StoredItem> & { isBegun?: boolean }): Promise<StoredProof> {
  const proofs: StoredProof[] = [];
  for (const holding of holdings) {
    const { copy, proof, unread } = holding;
    if (copy) proofs.push(await proofOfOriginal(holding, copy, context));
    // Git cannot weigh half a checkout.
    else if (isBegun) proofs.push({ onlyCopies: proof.onlyCopies, risks: {}, doubts: unread });
    else proofs.push({ ...proof, risks: risksOf(holding) });
  }
  return {
    onlyCopies: totalOnlyCopies(proofs.map(({ onlyCopies }) => onlyCopies)),
    risks: totalRisks(proofs.map(({ risks }) => risks)),
    doubts: proofs.flatMap(({ doubts }) => doubts),
  };
}

/** Git takes a file that was brought out of a checkout for a deleted one. */
function risksOf({ step, proof }: ProvenHolding): RiskCounts {
  const hasOnlyGaps = step.type === 'quarantine' && step.restored && proof.onlyCopies.files === 0;
  return hasOnlyGaps ? { ...proof.risks, modified: 0 } : proof.risks;
}
