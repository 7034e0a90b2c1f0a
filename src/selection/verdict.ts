// May it go? Every command asks here, and differs only in the reasons that it heeds. Pure.
import { counted } from '../collections/wording.ts';
import { describeHolders } from '../host/processes.ts';
import { hostPathHolds } from '../paths/drive-map.ts';
import { actionFor } from '../scan/finding.ts';
import { pushedClause } from '../scan/second-copies/only-copies.ts';
import type { Repository } from '../worktree/classify.ts';
import { describeRisks } from '../worktree/risk-text.ts';
import { withoutLooseFiles } from '../worktree/risks.ts';
import { checkoutOf, type Facts, risksOfItem } from './item.ts';

export const DAY_MS = 86_400_000;

export interface Clock {
  now: number;
  /** How long anything must have been idle. Without it, a checkout must have been for a day unless it is named. */
  olderThanMs?: number | undefined;
}

/** Says in a user's words why the reason applies, if it does. */
type Test = (item: Facts, clock: Clock) => string | false | undefined;

/** In the order in which a user reads them. The names are published, as `keptBecause`. */
const REASONS = {
  blocked: ({ blockers = [] }) => blockers.map(({ reason }) => reason).join(', and '),
  leftover: ({ leftover }) => leftover && 'it looks like what a failed removal left of a worktree',
  'default-branch': (item) => checkoutOf(item)?.isDefaultBranch && 'it has the default branch checked out',
  unmerged,
  'low-confidence': ({ confidence, named }) =>
    !named && confidence === 'low' && 'it may not be litter (low confidence)',
  // On such a drive, `d` may well be another machine's folder.
  'foreign-drive': ({ foreignDrive, named }) => !named && foreignDrive && `it is on a ${foreignDrive} drive`,
  'needs-review': needsReview,
  'nested-checkout': (item) => {
    const own = checkoutOf(item);
    const isOwnSubmodule = ({ state, gitDir }: Repository): boolean =>
      state === 'submodule' && Boolean(own?.gitDir && gitDir && hostPathHolds(own.gitDir, gitDir));
    const inner = item.repositories?.find((repository) => repository !== own && !isOwnSubmodule(repository));
    return inner && `it holds another checkout, ${inner.path}`;
  },
  'only-copy': ({ proof }) => {
    if (!proof?.onlyCopies.files) return false;
    return `no second copy was found of ${counted(proof.onlyCopies.files, 'file')}${pushedClause(proof.onlyCopies)}`;
  },
  'git-work': unsavedWork,
  needed: ({ neededBecause }) => neededBecause?.[0],
  unread,
  ignored: ({ path, ignored: [first] = [] }) =>
    first && (first === path ? 'the config ignores it' : `it holds ${first}, which the config ignores`),
  owned: ({ owner, owned: [child] = [], named }) =>
    child
      ? `${child.owner} keeps ${child.name} in it on purpose`
      : named !== 'itself' && owner && `${owner} keeps it there on purpose`,
  'in-use': ({ holders = [] }) => holders.length > 0 && `it is in use by ${describeHolders(holders)}`,
  recent,
  unproven: ({ proof }) => !proof && 'no second copy has been looked for',
} satisfies Record<string, Test>;

export type ReasonName = keyof typeof REASONS;

export interface Reason {
  name: ReasonName;
  /** A clause, such as "it is not merged". */
  text: string;
}

const SPARE = ['only-copy', 'git-work', 'needed', 'unread', 'ignored', 'unproven'] as const;
const AT_REST = ['blocked', 'in-use', 'recent'] as const;
const PLAINLY_LITTER = ['low-confidence', 'foreign-drive', 'needs-review'] as const;

/** The reasons that each question heeds. */
export const FILTERS = {
  /** Nothing would be lost with it. */
  spare: SPARE,
  /** Its name and place show plainly that it is litter. */
  litter: ['low-confidence', 'foreign-drive'],
  /** `--older-than`. */
  old: ['recent'],
  /** `clean PATH`, which can be undone and so takes whatever can be moved. */
  named: ['blocked'],
  /** `clean` with no PATH. */
  clean: [...AT_REST, ...PLAINLY_LITTER, 'git-work'],
  /** `clean --safe`. */
  safe: [...SPARE, ...AT_REST, ...PLAINLY_LITTER, 'owned'],
  /** What `triage` starts with ticked. */
  ticked: [...SPARE, ...AT_REST, 'low-confidence', 'owned'],
  /** A finished worktree, which `worktrees` suggests and `clean --merged` takes. */
  removable: [...SPARE, ...AT_REST, 'unmerged', 'default-branch', 'leftover', 'nested-checkout'],
  /** What `purge` deletes without being told to discard work. */
  purge: [...SPARE, 'blocked'],
} as const satisfies Record<string, readonly ReasonName[]>;

export type Filter = keyof typeof FILTERS;

/** `unproven` is given only when nothing else keeps the item, so it also says when a proof is worth its cost. */
export function reasonsToKeep(item: Facts, filter: Filter, clock: Clock = { now: Date.now() }): Reason[] {
  const heeded: readonly string[] = FILTERS[filter];
  const reasons: Reason[] = [];
  for (const [name, test] of Object.entries(REASONS) as [ReasonName, Test][]) {
    const text = heeded.includes(name) && test(item, clock);
    if (text && (name !== 'unproven' || reasons.length === 0)) reasons.push({ name, text });
  }
  return reasons;
}

export function mayGo(item: Facts, filter: Filter, clock?: Clock): boolean {
  return reasonsToKeep(item, filter, clock).length === 0;
}

/** A blocker says in its own words what could not be read, or is ignored. */
export function withoutRepeats(reasons: readonly Reason[]): Reason[] {
  const isBlocked = reasons.some(({ name }) => name === 'blocked');
  return reasons.filter(({ name }) => !isBlocked || (name !== 'unread' && name !== 'ignored'));
}

export function inWords(reasons: readonly Reason[]): string {
  return withoutRepeats(reasons)
    .map(({ text }) => text)
    .join(', and ');
}

function unmerged(item: Facts): string | false {
  const merged = checkoutOf(item)?.merged ?? null;
  if (merged || item.leftover) return false;
  return merged === null ? 'git cannot say whether it is merged' : 'it is not merged';
}

function needsReview({ repositories = [], named }: Facts): string | false | undefined {
  const state = !named && repositories.find((repository) => actionFor([repository]) === 'review')?.state;
  const what = state === 'repository' ? 'a full repository' : state === 'locked' ? 'a locked worktree' : 'a checkout';
  return state && `it holds ${what}, which needs review`;
}

/** A file that git does not track is no work once a second copy of it has been found. */
function unsavedWork(item: Facts): string | false {
  const { proof } = item;
  const risks = risksOfItem(item);
  const isAllCopied = proof?.onlyCopies.files === 0 && proof.doubts.length === 0;
  const work = describeRisks(isAllCopied ? withoutLooseFiles(risks) : risks);
  return work !== '' && `it holds work (${work})`;
}

function unread({ proof, unreadable: [first] = [], repositories = [] }: Facts): string | undefined {
  if (first) return `${first.path} could not be read: ${first.reason}`;
  const silent = repositories.find(({ state }) => state === 'unknown' || state === 'parent-unreachable');
  return silent ? `git cannot say what ${silent.path} holds: ${silent.reason}` : proof?.doubts[0];
}

function recent(item: Facts, { now, olderThanMs }: Clock): string | false {
  const { hostPath, repositories = [], named, activeAt } = item;
  // Nobody works in an entry whose folder is gone.
  const mayBeWorkedIn = repositories.some(
    (each) => each.state !== 'stale' && (named !== 'itself' || each.hostPath !== hostPath),
  );
  const idleMs = olderThanMs ?? (mayBeWorkedIn ? DAY_MS : 0);
  if (idleMs === 0 || activeAt === undefined || now - Date.parse(activeAt) >= idleMs) return false;
  if (olderThanMs !== undefined) return 'it has changed too recently';
  return `${checkoutOf(item) ? 'it' : 'a checkout in it'} has been idle for less than a day`;
}
