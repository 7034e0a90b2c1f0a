import { andMore, counted } from '../collections/wording.ts';
import type { Place } from '../paths/drive-map.ts';
import { printable } from '../paths/printable.ts';
import type { Unreadable } from '../scan/finding.ts';
import type { Machine } from '../scan/machine.ts';
import type { Blame } from '../trace/blame/blame.ts';
import { describeExport } from '../trace/blame/standing-exports.ts';
import type { BlameSubject } from '../trace/blame/subjects.ts';
import { type Evidence, ranAfterCreation, type SessionUse, type Suspect, type Trace } from '../trace/blame/suspects.ts';
import { isoTime } from './blame-json.ts';
import { coverageLines, excerptLine, landingOf, OUTLINE_NOTE, quote } from './record-text.ts';
import { describeGroup, type FindingGroup, groupFindings, MOST_UNGROUPED } from './finding-groups.ts';
import { describeKind } from './finding-text.ts';
import { describeUnreadable, formatAge } from './format.ts';
import type { Style } from './terminal.ts';

export interface BlameView {
  style: Style;
  now: number;
  verbose: boolean;
  showsFullCommands: boolean;
  machine: Machine;
  project: Place | undefined;
}

type TraceGroup = FindingGroup<Place & { trace: Trace }>;

const SUSPECTS_SHOWN = 3;
const SESSIONS_SHOWN = 10;
const CAUSES_PER_GROUP = 2;

const OUTCOMES: Record<Evidence, string> = {
  observed: 'Seen to write to',
  unconverted: 'Led to',
  named: 'Wrote to',
  possible: 'May have led to',
  converted: 'Probably did not reach',
};

const ONLY_CONVERTED = 'No recorded command is known to have led here, but these hold the same path:';

const SHELL_NAMES = { bash: 'Bash', powershell: 'PowerShell' };

/** `unreadable` is what the scan for findings could not read. */
export function blameLines(blame: Blame, unreadable: Unreadable[], view: BlameView): string[] {
  const { traces, coverage, unanalysedCalls, searched, startupExports } = blame;
  const { style } = view;
  const gaps = unreadable.map((each) => style.yellow(describeUnreadable(each)));
  if (traces.length === 0) {
    const where = gaps.length > 0 ? ' in what could be read' : '';
    return [...gaps, `No litter found${where}, so there is nothing to trace.`];
  }
  const hasRecords = Object.values(coverage.files).some(Boolean) || coverage.skippedFiles.length > 0;
  const exports = view.project ? [] : startupExports.map((one) => printable(describeExport(one)));
  const groups = traces.length > MOST_UNGROUPED && !view.verbose ? groupsOf(traces, view) : [];
  const grouped = new Set(groups.flatMap(({ items }) => items.map(({ trace }) => trace)));
  const unanalysed = `${counted(unanalysedCalls, 'call')} with a similar path could not be analysed in full.`;
  const refused = `Left out ${counted(coverage.refusedCalls, 'refused call')}, which never ran.`;
  return [
    ...exports.flatMap((text) => [
      style.yellow(`${text}, so any command in Git Bash may leave a path unconverted.`),
      '',
    ]),
    ...traces
      .filter((trace) => !grouped.has(trace))
      .flatMap((trace) => [...traceLines(trace, exports.length > 0, view), '']),
    ...groups.flatMap((group) => groupLines(group, view)),
    ...(groups.length > 0 ? ['', 'Add --verbose to see every finding with its suspects, or name one.'] : []),
    ...(hasRecords
      ? []
      : ['No transcripts or shell history were found in:', ...searched.map((path) => `  ${printable(path)}`)]),
    ...(!view.showsFullCommands && traces.some(({ suspects }) => suspects.some(({ call }) => call.shell))
      ? [style.dim(OUTLINE_NOTE)]
      : []),
    ...coverageLines(coverage, style),
    ...(coverage.refusedCalls > 0 ? [refused] : []),
    ...(unanalysedCalls > 0 ? [style.yellow(unanalysed)] : []),
    ...gaps,
  ];
}

/** By repository and kind inside a project. At a drive's root, only the parts of one finding are alike. */
function groupsOf(traces: Trace[], { machine, project }: BlameView): TraceGroup[] {
  const items = traces.map((trace) => ({ ...trace.subject, kind: trace.subject.finding.kind, trace }));
  if (project) return groupFindings(machine, project, items);
  return [...new Set(items.map(({ finding }) => finding))]
    .map((folder) => ({ folder, kind: folder.kind, items: items.filter(({ finding }) => finding === folder) }))
    .filter((group) => group.items.length > 1);
}

function groupLines(group: TraceGroup, view: BlameView): string[] {
  const heading = `${view.style.red.bold(printable(group.folder.path))}  ${describeGroup(group)}`;
  const traces = group.items.map(({ trace }) => trace);
  const hasNews = traces.some(({ isTraced, subject }) => isTraced || subject.origin.by !== 'path');
  return hasNews ? [heading, ...causeLines(traces, view)] : [`${heading}  ·  not traced to a command`];
}

/** The commonest reasons among the likeliest suspects, each with one call as an example. */
function causeLines(traces: Trace[], view: BlameView): string[] {
  const culprits = traces.flatMap(({ isTraced, suspects }) => (isTraced ? suspects.slice(0, 1) : []));
  const causes = new Map<string, { count: number; example: Suspect }>();
  for (const culprit of culprits) {
    const { count = 0, example = culprit } = causes.get(culprit.reason) ?? {};
    causes.set(culprit.reason, { count: count + 1, example });
  }
  const shown = [...causes.values()].toSorted((left, right) => right.count - left.count).slice(0, CAUSES_PER_GROUP);
  const others = culprits.length - shown.reduce((sum, { count }) => sum + count, 0);
  const untraced = traces.length - culprits.length;
  const origin = traces.find(({ isTraced }) => !isTraced)?.subject.origin;
  const why = origin && origin.by !== 'path' ? `: ${origin.reason}` : '';
  return [
    ...shown.flatMap(({ count, example }) => {
      const { reason, evidence, call, source, observed } = example;
      const hedge = evidence === 'possible' || observed?.isUncertain ? 'perhaps ' : '';
      const place = view.style.dim(printable(`${source.path}:${call.line}`));
      return [printable(`  ${count} ${hedge}traced: ${reason}.`), `     ${commandLine(example, view)}  ${place}`];
    }),
    ...(others > 0 ? [`  ${others} traced to other causes.`] : []),
    ...(untraced > 0 ? [printable(`  ${untraced} not traced to a command${why}.`)] : []),
  ];
}

function traceLines(trace: Trace, hasStartupExport: boolean, view: BlameView): string[] {
  const { style, now, verbose } = view;
  const { subject, isTraced, suspects, suspectCount, otherSessions } = trace;
  const { path, finding, createdMs } = subject;
  const what = path === finding.path ? describeKind(finding) : `inside ${finding.path}, ${describeKind(finding)}`;
  const age =
    createdMs === undefined ? 'no longer there' : `created ${formatAge(new Date(createdMs).toISOString(), now)}`;
  const shown = verbose ? suspects : suspects.slice(0, SUSPECTS_SHOWN);
  const hidden = suspectCount - shown.length;
  return [
    `${style.red.bold(printable(path))}  ${printable(what)}  ·  ${age}`,
    ...(!isTraced && shown.length > 0 ? [`  ${ONLY_CONVERTED}`] : []),
    ...shown.flatMap((suspect, index) => suspectLines(suspect, index + 1, subject, view)),
    ...(hidden > 0 ? [`  and ${counted(hidden, 'less likely call')}${verbose ? '' : '; --verbose lists more'}`] : []),
    ...sessionLines(otherSessions, isTraced, verbose),
    ...(shown.length === 0 ? [`  ${printable(whyNoSuspect(subject, hasStartupExport))}`] : []),
  ];
}

function whyNoSuspect({ origin }: BlameSubject, hasStartupExport: boolean): string {
  if (origin.by === 'no-command') return `No command makes this: ${origin.reason}.`;
  if (origin.by === 'side-effect') return `No recorded command ran there at the time, but ${origin.reason}.`;
  const lead = hasStartupExport ? 'No' : 'No evidence: no';
  return `${lead} recorded command leads here. A script or program may have built the path itself.`;
}

function suspectLines(suspect: Suspect, place: number, subject: BlameSubject, view: BlameView): string[] {
  const { call, source, evidence, reason } = suspect;
  const landsAt = landingOf(suspect, subject, view.showsFullCommands);
  const tool = call.shell ? SHELL_NAMES[call.shell] : call.tool;
  const origin = [
    formatTime(call.timeMs),
    source.format === 'history' ? `${tool} history` : tool,
    call.sessionId && `session ${call.sessionId}`,
    call.cwd ? `in ${call.cwd}` : 'folder not recorded',
  ];
  const outcome = suspect.isFolderAssumed && !suspect.exists ? OUTCOMES.possible : OUTCOMES[evidence];
  const caveats = [
    suspect.observed?.isUncertain &&
      'This is uncertain: other calls ran in parallel, and one of those may be the cause.',
    suspect.isFolderAssumed && 'This holds only if it ran on that drive, or in that folder.',
    !suspect.exists && subject.createdMs !== undefined && 'That path was not found there.',
    ranAfterCreation(suspect, subject) && `It ran after ${subject.path} was created.`,
  ].filter(Boolean);
  return [
    `  ${place}. ${printable(origin.filter(Boolean).join('  ·  '))}`,
    `     ${commandLine(suspect, view)}`,
    `     ${printable(`${outcome} ${landsAt}: ${reason}.`)}`,
    ...(caveats.length > 0 ? [`     ${printable(caveats.join(' '))}`] : []),
    `     ${view.style.dim(printable(`${source.agent ? `${source.agent.title}, ` : ''}${source.path}:${call.line}`))}`,
  ];
}

function commandLine({ call: { shell, text }, offset }: Suspect, { style, showsFullCommands }: BlameView): string {
  return style.bold(excerptLine(quote(shell, { text, offset }, showsFullCommands)));
}

function sessionLines(sessions: SessionUse[], isTraced: boolean, verbose: boolean): string[] {
  if (sessions.length === 0) return [];
  const shown = verbose ? sessions : sessions.slice(0, SESSIONS_SHOWN);
  const hidden = sessions.length - shown.length;
  return [
    `  ${isTraced ? 'Other sessions' : 'Sessions'} that used this path, whose results are suspect too:`,
    ...shown.map(
      ({ sessionId, calls, lastMs }) =>
        `    ${printable(sessionId)}  ${counted(calls, 'call')}, last ${formatTime(lastMs)}`,
    ),
    ...(hidden > 0 ? [`    ${andMore(hidden)}, which --verbose lists`] : []),
  ];
}

function formatTime(timeMs: number | undefined): string {
  const time = isoTime(timeMs);
  return time ? time.replace('T', ' ').replace(/\.\d+Z/, ' UTC') : 'time not recorded';
}
