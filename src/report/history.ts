import { firstNames } from '../collections/wording.ts';
import { printable } from '../paths/printable.ts';
import { spell } from '../paths/spellings.ts';
import type { RunEntry } from '../remediate/store/contents.ts';
import { type History, itemsOf, type Run, totalSize } from '../remediate/store/runs.ts';
import type { NameMatch } from '../remediate/store/search.ts';
import type { Unreadable } from '../scan/finding.ts';
import { describeRisks } from '../worktree/risk-text.ts';
import { type Risk, risksIn, totalRisks } from '../worktree/risks.ts';
import { abridgeUnlessVerbose } from './abridge.ts';
import { describeSize, formatAge, formatBytes, formatTable } from './format.ts';
import type { PlanView } from './plan-groups.ts';
import { commandLine } from './suggest.ts';
import { interruptedRunLines } from './scan-text.ts';

interface RunSummary extends Pick<Run, 'runId' | 'state' | 'createdAt'> {
  command: string | null;
  paths: string[];
  folders: string[];
  files: number;
  bytes: number;
  risks: Risk[];
  reason: string | undefined;
}

const MAX_PATHS_SHOWN = 3;

export function summariseRun(run: Run): RunSummary {
  const { runId, state, createdAt, parts, problems } = run;
  const items = itemsOf(run);
  return {
    runId,
    state,
    command: parts[0]?.journal.command ?? null,
    createdAt,
    paths: items.map(({ path }) => path),
    folders: [...parts.map(({ folder }) => folder), ...problems].map(({ path }) => path),
    ...totalSize(items),
    risks: risksIn(totalRisks(items.map(({ risks }) => risks))),
    reason: problems[0]?.reason,
  };
}

export function historyLines({ runs, unreadable }: History, now: number, projectArguments: string[]): string[] {
  const rows = runs.map(summariseRun).map((run) => {
    const { runId, command, state, createdAt, paths, risks, reason, folders } = run;
    const what = reason ? `${folders.join(', ')}: ${reason}` : firstNames(paths, MAX_PATHS_SHOWN);
    return [
      runId,
      command ?? '-',
      state,
      formatAge(createdAt, now),
      reason ? '-' : describeSize(run),
      risks.length > 0 ? `${what} (holds work)` : what,
    ];
  });
  const table =
    rows.length > 0
      ? formatTable([['Run', 'Command', 'State', 'Age', 'In quarantine', 'From'], ...rows])
      : ['No runs to undo.'];
  return [
    ...table,
    ...unreadable.map(({ path, reason }) => `Could not read ${path}, which may hold more runs: ${reason}.`),
    ...interruptedRunLines(
      runs.flatMap(({ runId, state }) => (state === 'interrupted' ? runId : [])),
      projectArguments,
    ),
  ].map(printable);
}

export function contentsLines(
  run: Run,
  contents: readonly RunEntry[],
  now: number,
  projectArguments: string[],
  { style, verbose }: PlanView,
): string[] {
  const { runId, command, state, createdAt } = summariseRun(run);
  const work = describeRisks(totalRisks(itemsOf(run).map(({ risks }) => risks)));
  const largestFirst = contents.toSorted((left, right) => right.bytes - left.bytes);
  const undo = state !== 'partly-purged' && commandLine('undo', runId, 'PATH', ...projectArguments);
  return [
    style.bold(`Run ${runId}: ${command}, ${state}, ${formatAge(createdAt, now)}`),
    ...[
      ...(work ? [`It holds ${work}.`] : []),
      '',
      ...abridgeUnlessVerbose(
        largestFirst,
        verbose,
        (entry) => entryLines(entry, verbose),
        (text) => `… ${text}.`,
      ),
      ...(undo ? ['', `To bring back one of these, or anything inside one: ${undo}`] : []),
    ].map(printable),
  ];
}

function entryLines(entry: RunEntry, verbose: boolean): string[] {
  const { path, action, currentPath, checkouts, children, reason } = entry;
  if (action === 'deregistered') return [`${path}  a stale worktree entry, deregistered`];
  if (!currentPath) return [`${path}  ${action}, but ${reason ?? 'it is no longer there'}`];
  const isCheckout = checkouts.includes(path);
  const list = <Member>(members: Member[], rowOf: (member: Member) => string[]): string[][] =>
    abridgeUnlessVerbose(
      members,
      verbose,
      (member) => [rowOf(member)],
      (text) => [`… ${text}`],
    );
  const rows = [
    ...list(isCheckout && !verbose ? [] : children, (child) => [child.path, describeSize(child)]),
    ...list(
      checkouts.filter((checkout) => checkout !== path),
      (checkout) => [checkout, 'git checkout'],
    ),
  ];
  const heading = `${path}  (${isCheckout ? 'git checkout, ' : ''}${describeSize(entry)}) ${action}, now at ${currentPath}`;
  return [heading, ...formatTable(rows).map((row) => `  ${row}`)];
}

export function matchLines(
  typed: string,
  { matches, unreadable }: { matches: NameMatch[]; unreadable: Unreadable[] },
  projectArguments: string[],
  verbose: boolean,
): string[] {
  const [first] = matches;
  const unread = unreadable.map(({ path, reason }) => `Could not read ${path}, which may hold it: ${reason}.`);
  const advice = typed.includes('*') ? '' : ' A * stands for any part of a name.';
  if (!first) return [`Nothing named ${typed} was found in any run.${advice}`, ...unread].map(printable);
  const rows = abridgeUnlessVerbose(
    matches,
    verbose,
    ({ runId, path, bytes }) => [[runId, formatBytes(bytes), path]],
    (text) => ['', '', `… ${text}`],
  );
  const path = /^[A-Z]:\\/.test(first.path) ? spell(first.path, 'slash') : first.path;
  const undo = commandLine('undo', first.runId, path, ...projectArguments, '--apply');
  return [
    ...formatTable([['Run', 'Size', 'Path'], ...rows]),
    ...unread,
    ...(undo ? [`To bring ${matches.length > 1 ? 'the first' : 'it'} back: ${undo}`] : []),
  ].map(printable);
}
