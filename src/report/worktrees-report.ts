import { printable } from '../paths/printable.ts';
import type { Worktree } from '../selection/worktrees.ts';
import { risksIn, totalRisks } from '../worktree/risks.ts';
import { counted, formatAge, formatBytes, formatTable } from './format.ts';
import { describeLock, describeMerged, describeRisks, describeState, repositoryJson } from './repository-text.ts';
import { commandLine, pathArgument } from './suggest.ts';
import type { Style } from './terminal.ts';

export interface WorktreesView {
  style: Style;
  now: number;
  /** The options by which another command knows the same repositories. */
  scopeArguments: string[];
}

/** Well under the 8,191 characters of a line in cmd. */
const MAX_COMMAND_LENGTH = 6000;

export function worktreesDocument(worktrees: readonly Worktree[]): object {
  return {
    worktrees: worktrees.map(
      ({ checkout, repositories, hostPath, files, bytes, modifiedAt, blockers, isRemovable }) => ({
        ...repositoryJson(checkout),
        hostPath,
        risks: risksIn(totalRisks(repositories.map(({ riskCounts }) => riskCounts))),
        files,
        bytes,
        modifiedAt,
        removable: isRemovable,
        repositories: repositories.filter((inner) => inner !== checkout).map(repositoryJson),
        blockers,
      }),
    ),
  };
}

export function worktreesLines(worktrees: readonly Worktree[], view: WorktreesView): string[] {
  if (worktrees.length === 0) return ['There are no linked worktrees.'];
  const parents = new Set(worktrees.map(({ checkout }) => checkout.parent));
  return [
    ...[...parents].flatMap((parent) => {
      const family = worktrees.filter(({ checkout }) => checkout.parent === parent);
      const heading = view.style.bold(printable(parent ?? 'An unreadable repository'));
      return [
        `${heading}  ${counted(family.length, 'linked worktree')}, ${sizeOf(family)}`,
        ...tableOf(family, view),
        '',
      ];
    }),
    ...adviceLines(worktrees, view),
  ];
}

function sizeOf(worktrees: readonly Worktree[]): string {
  return formatBytes(worktrees.reduce((sum, { bytes }) => sum + bytes, 0));
}

function tableOf(worktrees: readonly Worktree[], { style, now }: WorktreesView): string[] {
  const rows = formatTable(
    worktrees.map(({ path, bytes, modifiedAt, gone, checkout: { branch, head, merged } }) => [
      printable(path),
      gone ? '-' : formatBytes(bytes),
      formatAge(modifiedAt, now),
      printable(branch ?? (head ? '(detached)' : '-')),
      describeMerged(merged),
    ]),
  );
  return worktrees.flatMap((worktree, index) => [
    `  ${worktree.isRemovable ? style.green(rows[index]) : rows[index]}`,
    ...notesOn(worktree).map((note) => `      ${style.yellow(printable(note))}`),
  ]);
}

function notesOn({ checkout, repositories, blockers, gone }: Worktree): string[] {
  const { state, reason, riskCounts, riskNames } = checkout;
  const risks = describeRisks(riskCounts, riskNames);
  const isExplained = state === 'locked' || state === 'unknown';
  return [
    state === 'stale' && `stale: its ${gone ? 'folder' : '.git file'} is gone, but git still lists it`,
    state === 'locked' && describeLock(checkout),
    state === 'unknown' && `unknown: ${reason}`,
    risks && `holds ${risks}`,
    ...repositories.map((inner) => inner !== checkout && `holds ${inner.path}, a ${describeState(inner)}`),
    ...blockers.map((blocker) => !(isExplained && reason && blocker.reason.includes(reason)) && blocker.reason),
  ].flatMap((note) => note || []);
}

function adviceLines(worktrees: readonly Worktree[], { scopeArguments }: WorktreesView): string[] {
  const removable = worktrees.filter(({ isRemovable }) => isRemovable);
  if (removable.length === 0)
    return ['None is suggested for removal. For that, a worktree must be merged, hold nothing and be free to move.'];
  const words = removable.map(pathArgument).filter((word) => commandLine(word));
  const commands = inBatches(words).flatMap(
    (batch) => commandLine('clean', '--worktree', ...batch, ...scopeArguments) ?? [],
  );
  const [are, hold, them] = removable.length === 1 ? ['is', 'holds', 'it'] : ['are', 'hold', 'them'];
  const summary = `${counted(removable.length, 'worktree')} (${sizeOf(removable)}) ${are} merged and ${hold} nothing.`;
  return [
    commands.length > 0 ? `${summary} To see the plan for removing ${them}, which can be undone:` : summary,
    ...commands.map((line) => `  ${printable(line)}`),
    ...(words.length < removable.length
      ? ['A name that cannot be pasted into a shell is left out: take it from --json.']
      : []),
  ];
}

function inBatches(words: readonly string[]): string[][] {
  const batches: string[][] = [];
  let length = MAX_COMMAND_LENGTH;
  for (const word of words) {
    length += word.length + 3;
    if (length > MAX_COMMAND_LENGTH) {
      batches.push([]);
      length = word.length;
    }
    batches.at(-1)?.push(word);
  }
  return batches;
}
