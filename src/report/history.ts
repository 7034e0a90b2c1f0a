import { printable } from '../paths/printable.ts';
import { totalRisks } from '../remediate/plan.ts';
import type { History, Run } from '../remediate/store/runs.ts';
import { type Risk, risksIn } from '../worktree/risks.ts';
import { formatAge, formatTable } from './format.ts';
import { describeSize } from './plan-text.ts';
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

export function summariseRun({ runId, state, createdAt, parts, problems }: Run): RunSummary {
  const items = parts.flatMap(({ journal }) => journal.items);
  return {
    runId,
    state,
    command: parts[0]?.journal.command ?? null,
    createdAt,
    paths: items.map(({ path }) => path),
    folders: [...parts.map(({ folder }) => folder), ...problems].map(({ path }) => path),
    files: items.reduce((sum, { files }) => sum + files, 0),
    bytes: items.reduce((sum, { bytes }) => sum + bytes, 0),
    risks: risksIn(totalRisks(items.map(({ risks }) => risks))),
    reason: problems[0]?.reason,
  };
}

export function historyLines({ runs, unreadable }: History, now: number, projectArguments: string[]): string[] {
  const rows = runs.map(summariseRun).map((run) => {
    const { runId, command, state, createdAt, paths, risks, reason, folders } = run;
    const more = paths.length > MAX_PATHS_SHOWN ? ` and ${paths.length - MAX_PATHS_SHOWN} more` : '';
    const what = reason ? `${folders.join(', ')}: ${reason}` : paths.slice(0, MAX_PATHS_SHOWN).join(', ') + more;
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
