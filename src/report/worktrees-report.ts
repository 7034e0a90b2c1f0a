import { groupBy } from '../collections/maps.ts';
import { counted, firstNames } from '../collections/wording.ts';
import { describeHolders } from '../host/processes.ts';
import { printable } from '../paths/printable.ts';
import type { LeftoverKind } from '../scan/finding.ts';
import type { Coverage, Unsearched } from '../scan/sweep/search.ts';
import { checkoutOf, risksOfItem } from '../selection/item.ts';
import { type Reason, type ReasonName, withoutRepeats } from '../selection/verdict.ts';
import {
  commonNames,
  isRemovable,
  isSpareLeftover,
  namesThatKeep,
  type Worktree,
  type WorktreeList,
} from '../selection/worktrees.ts';
import type { Repository } from '../worktree/classify.ts';
import { describeRisks } from '../worktree/risk-text.ts';
import { risksIn, withoutLooseFiles } from '../worktree/risks.ts';
import { abridgeLines } from './abridge.ts';
import { describeUnreadable, formatAge, formatBytes, formatTable, formatTotalBytes } from './format.ts';
import { describeOnlyCopies, onlyCopyFields } from './only-copies-text.ts';
import { describeLock, describeState, repositoryJson } from './repository-text.ts';
import { commandLine, commandLines, pathArgument } from './suggest.ts';
import type { Style } from './terminal.ts';

export interface WorktreesView {
  style: Style;
  now: number;
  /** The options by which any command knows the same repositories and config. */
  scopeArguments: string[];
  /** As the user typed it. */
  olderThan?: string | undefined;
}

const LEFTOVERS: Record<LeftoverKind, string> = {
  forgotten: 'its repository has forgotten it',
  'no-gitfile': 'its .git file is gone',
  empty: 'an empty folder',
};

const UNSEARCHED: Record<Unsearched['reason'], string> = {
  system: 'system folders',
  'other-user': "other users' folders",
  'other-volume': 'other volumes',
  removable: 'removable drives',
  remote: 'network drives',
  cloud: 'cloud drives',
};

/** A reason that has no words here is shown whole. */
const BRIEFLY: Partial<Record<ReasonName, (worktree: Worktree) => string>> = {
  blocked: (worktree) => (checkoutOf(worktree)?.state === 'locked' ? 'locked' : 'cannot be moved'),
  leftover: () => 'leftover',
  'default-branch': () => 'default branch',
  unmerged: (worktree) => (checkoutOf(worktree)?.merged === false ? 'not merged' : 'cannot tell if merged'),
  'nested-checkout': () => 'holds a checkout',
  'only-copy': ({ proof }) => counted(proof?.onlyCopies.files ?? 0, 'only copy', 'only copies'),
  'git-work': () => 'holds work',
  unread: () => 'not fully read',
  ignored: () => 'ignored',
  'in-use': () => 'in use',
  recent: () => 'recently used',
};

const MERGED_BY: Record<NonNullable<Repository['mergedBy']>, string> = {
  ancestor: 'merged',
  squash: 'squashed',
  rebase: 'rebased',
  'same-files': 'merged in parts',
};

const MOST_HINTS = 3;
const NO_CHECKOUT = { branch: null, head: null, riskNames: {}, merged: null, mergedBy: null };

export function worktreesDocument({ worktrees, searched, notSearched, unreadable }: WorktreeList): object {
  return { worktrees: worktrees.map(worktreeJson), searched, notSearched, unreadable };
}

function worktreeJson(worktree: Worktree): object {
  const { path, hostPath, repositories, files, bytes, modifiedAt, activeAt, leftover, proof, blockers } = worktree;
  const checkout = checkoutOf(worktree);
  return {
    ...(checkout ? repositoryJson(checkout) : { path, ...NO_CHECKOUT }),
    ...(leftover && { state: 'leftover', leftover: leftover.kind, parent: leftover.parent }),
    hostPath,
    risks: risksIn(risksOfItem(worktree)),
    files,
    bytes,
    modifiedAt,
    activeAt,
    ...(proof && onlyCopyFields(proof.onlyCopies)),
    removable: isRemovable(worktree),
    keptBecause: worktree.keptBecause.map(({ name }) => name),
    holders: worktree.holders ?? [],
    repositories: repositories.filter((inner) => inner !== checkout).map(repositoryJson),
    blockers,
  };
}

export function worktreesLines(list: WorktreeList, view: WorktreesView): string[] {
  const { worktrees, unreadable } = list;
  const families = groupBy(worktrees, (each) => each.leftover?.parent ?? checkoutOf(each)?.parent ?? undefined);
  const none = `No linked worktrees were found${unreadable.length > 0 ? ', but the search is incomplete' : ''}.`;
  return [
    ...[...families].flatMap(([parent, family]) => [
      `${view.style.bold(printable(parent ?? 'No known repository'))}  ${countWorktrees(family)}, ${formatTotalBytes(family)}`,
      ...tableOf(family, view),
      '',
    ]),
    ...searchedLines(list),
    ...abridgeLines(unreadable.map(describeUnreadable)).map((line) => view.style.yellow(line)),
    ...(worktrees.length === 0 ? [none] : [...removableLines(list, view), ...hintLines(worktrees, view)]),
  ];
}

/** What a `clean --merged` leaves, and why. */
export function keptWorktreeLines(list: WorktreeList, view: WorktreesView): string[] {
  const kept = list.worktrees.filter((worktree) => !isRemovable(worktree));
  const command = commandFor(['worktrees'], list, view);
  const reasons = [...groupBy(kept, (worktree) => briefReasons(worktree)[0])]
    .sort(([, left], [, right]) => right.length - left.length)
    .map(([reason, group]) => `${reason} (${group.length})`);
  const lines = [`Keeping ${countWorktrees(kept)}: ${firstNames(reasons, 5)}. For the details:`, `  ${command}`];
  return [...searchedLines(list), ...(kept.length > 0 ? lines.map(printable) : []), ...hintLines(list.worktrees, view)];
}

export function describeLeftover(kind: LeftoverKind): string {
  return `${kind === 'forgotten' ? 'left' : 'probably left'} by a failed removal: ${LEFTOVERS[kind]}`;
}

function countWorktrees(worktrees: readonly Worktree[]): string {
  const leftovers = worktrees.filter(({ leftover }) => leftover).length;
  const linked = worktrees.length - leftovers;
  return [linked && counted(linked, 'linked worktree'), leftovers && counted(leftovers, 'leftover')]
    .filter(Boolean)
    .join(' and ');
}

/** Why a worktree is kept, each reason in a word or two. */
export function briefReasons(worktree: Worktree): string[] {
  const names = namesThatKeep(worktree);
  if (names.length > 0) return [`holds only ${firstNames(names, 2)}`];
  return toldReasons(worktree).map(({ name, text }) => BRIEFLY[name]?.(worktree) ?? text);
}

/** An untracked only copy counts as work too, and is told once. */
function toldReasons({ keptBecause, proof }: Worktree): Reason[] {
  const isOnlyFiles = proof && risksIn(withoutLooseFiles(proof.risks)).length === 0;
  const isToldAlready = isOnlyFiles && proof.onlyCopies.files > 0;
  return withoutRepeats(keptBecause).filter(({ name }) => name !== 'git-work' || !isToldAlready);
}

function tableOf(worktrees: readonly Worktree[], { style, now }: WorktreesView): string[] {
  const rows = formatTable(
    worktrees.map((worktree) => {
      const { path, bytes, activeAt, gone } = worktree;
      const checkout = checkoutOf(worktree);
      return [
        printable(path),
        gone ? '-' : formatBytes(bytes),
        formatAge(activeAt, now),
        printable(checkout?.branch ?? (checkout?.head ? '(detached)' : '-')),
        checkout?.mergedBy && isRemovable(worktree)
          ? `removable: ${MERGED_BY[checkout.mergedBy]}`
          : printable(`kept: ${briefReasons(worktree).join(', ')}`),
      ];
    }),
  );
  return worktrees.flatMap((worktree, index) => [
    `  ${isRemovable(worktree) ? style.green(rows[index]) : rows[index]}`,
    ...notesOn(worktree).map((note) => `      ${style.yellow(printable(note))}`),
  ]);
}

function notesOn(worktree: Worktree): string[] {
  const { repositories, blockers, gone, leftover, proof, holders = [] } = worktree;
  const checkout = checkoutOf(worktree);
  const { state, reason, riskCounts = {}, riskNames } = checkout ?? {};
  // Once there is a proof, it speaks for the files that git does not track.
  const risks = proof ? withoutLooseFiles(riskCounts) : riskCounts;
  const isExplained = state === 'locked' || state === 'unknown';
  return [
    leftover && describeLeftover(leftover.kind),
    state === 'stale' && `stale: its ${gone ? 'folder' : '.git file'} is gone, but git still lists it`,
    checkout && state === 'locked' && describeLock(checkout),
    state === 'unknown' && `unknown: ${reason}`,
    risksIn({ ...risks, ignored: 0 }).length > 0 && `holds ${describeRisks(risks, riskNames)}`,
    proof && namesThatKeep(worktree).length === 0 && describeOnlyCopies(proof.onlyCopies),
    proof?.doubts[0],
    holders.length > 0 && `in use by ${describeHolders(holders)}`,
    ...repositories.map((inner) => inner !== checkout && `holds ${inner.path}, a ${describeState(inner)}`),
    ...blockers.map((blocker) => !(isExplained && reason && blocker.reason.includes(reason)) && blocker.reason),
  ].flatMap((note) => note || []);
}

export function searchedLines({ searched, notSearched }: Coverage): string[] {
  const stops = [...groupBy(notSearched, ({ reason }) => reason)].map(([reason, places]) => {
    const paths = places.map(({ path }) => path);
    return `Did not search ${UNSEARCHED[reason]}: ${firstNames(paths, 3)}.`;
  });
  return [...(searched.length > 0 ? [`Searched ${firstNames(searched, 6)}.`] : []), ...stops].map(printable);
}

/** A command that means the same worktrees. */
function commandFor(verb: string[], { meant }: WorktreeList, { scopeArguments, olderThan }: WorktreesView): string {
  const places = [...meant.folders.map(pathArgument), ...(meant.all ? ['--all'] : [])];
  const age = olderThan === undefined ? [] : ['--older-than', olderThan];
  return (
    commandLine(...verb, ...places, ...age, ...scopeArguments) ??
    `drive-litter ${verb.join(' ')}, with the same arguments`
  );
}

function removableLines(list: WorktreeList, view: WorktreesView): string[] {
  const removable = list.worktrees.filter(isRemovable);
  if (removable.length === 0)
    return [
      `None is removable. For that, a worktree must be merged, idle for ${view.olderThan ?? 'a day'} and not in use, and hold no work.`,
    ];
  const [are, them] = removable.length === 1 ? ['is', 'it'] : ['are', 'them'];
  return [
    `${counted(removable.length, 'worktree')} (${formatTotalBytes(removable)}) ${are} removable. To see the plan for ${them}, which can be undone:`,
    `  ${printable(commandFor(['clean', '--merged'], list, view))}`,
  ];
}

function hintLines(worktrees: readonly Worktree[], { scopeArguments }: WorktreesView): string[] {
  const config = scopeArguments.filter((word, index) => [word, scopeArguments[index - 1]].includes('--config'));
  const more = worktrees.some(isRemovable) ? 'more' : 'merged worktrees';
  const common = commonNames(worktrees).flatMap(({ names, worktrees: held }) => {
    const command = commandLine('ignore', '--disposable', ...names, ...config, '--apply');
    const fact = `${counted(held.length, more, more)} (${formatTotalBytes(held)}) hold only ${names.join(', ')}.`;
    return command ? [[`${fact} If that can be made again, call it disposable:`, `  ${command}`]] : [];
  });
  const spare = worktrees.filter(isSpareLeftover);
  const [holds, them] = spare.length === 1 ? ['holds', 'it'] : ['hold', 'them'];
  const leftovers = [
    `${counted(spare.length, 'leftover')} (${formatTotalBytes(spare)}) ${holds} no only copy. To see the plan for ${them}:`,
    ...commandLines(['clean'], spare.map(pathArgument), scopeArguments).map((line) => `  ${line}`),
  ];
  return [...common.slice(0, MOST_HINTS).flat(), ...(spare.length > 0 ? leftovers : [])].map(printable);
}
