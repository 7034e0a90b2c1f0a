import { printable } from '../paths/printable.ts';
import type { Unreadable } from '../scan/finding.ts';
import type { Blame } from '../trace/blame/blame.ts';
import { ranAfterCreation, type SessionUse, type Suspect, type Trace } from '../trace/blame/dossier.ts';
import type { Evidence } from '../trace/blame/landing.ts';
import type { Subject } from '../trace/blame/subjects.ts';
import { coverageLines } from './coverage-text.ts';
import { excerpt, excerptLine, JSON_TEXT_LENGTH } from './excerpt.ts';
import { describeKind } from './finding-text.ts';
import { counted, formatAge } from './format.ts';
import type { Style } from './terminal.ts';

export interface BlameReport extends Blame {
  /** Where transcripts and history were looked for. */
  searched: string[];
  /** What the scan for findings could not read. */
  unreadable: Unreadable[];
}

const SUSPECTS_IN_TEXT = 3;
const SESSIONS_IN_TEXT = 10;

const OUTCOMES: Record<Evidence, string> = {
  unconverted: 'Led to',
  named: 'Wrote to',
  possible: 'May have led to',
  converted: 'Probably did not reach',
};

export function blameLines(report: BlameReport, style: Style, now: number): string[] {
  const { traces, coverage, unanalysedCalls, searched, unreadable } = report;
  const gaps = unreadable.map(({ path, reason }) => style.yellow(printable(`Could not read ${path}: ${reason}.`)));
  if (traces.length === 0) {
    return [
      ...gaps,
      `No litter found${gaps.length > 0 ? ' in what could be read' : ''}, so there is nothing to trace.`,
    ];
  }
  const hasSources = Object.values(coverage.files).some(Boolean);
  const unanalysed = `${counted(unanalysedCalls, 'call')} with a similar path could not be analysed in full.`;
  return [
    ...traces.flatMap((trace) => [...traceLines(trace, style, now), '']),
    ...(hasSources
      ? []
      : ['No transcripts or shell history were found in:', ...searched.map((path) => `  ${printable(path)}`)]),
    ...coverageLines(coverage, style),
    ...(unanalysedCalls > 0 ? [style.yellow(unanalysed)] : []),
    ...gaps,
  ];
}

function traceLines(
  { subject, isTraced, suspects, suspectCount, otherSessions }: Trace,
  style: Style,
  now: number,
): string[] {
  const { path, finding, createdMs } = subject;
  const what = path === finding.path ? describeKind(finding) : `inside ${finding.path}, ${describeKind(finding)}`;
  const age =
    createdMs === undefined ? 'no longer there' : `created ${formatAge(new Date(createdMs).toISOString(), now)}`;
  const hidden = suspectCount - SUSPECTS_IN_TEXT;
  const noEvidence = 'No evidence: no recorded command leads here. A script or program may have built the path itself.';
  return [
    `${style.red.bold(printable(path))}  ${printable(what)}  ·  ${age}`,
    ...(isTraced ? [] : [`  ${noEvidence}`]),
    ...suspects
      .slice(0, SUSPECTS_IN_TEXT)
      .flatMap((suspect, index) => suspectLines(suspect, index + 1, subject, style)),
    ...(hidden > 0 ? [`  and ${counted(hidden, 'less likely call')}; --json lists more`] : []),
    ...sessionLines(otherSessions, isTraced),
  ];
}

function suspectLines(suspect: Suspect, place: number, subject: Subject, style: Style): string[] {
  const { call, source, evidence, reason, landsAt, offset } = suspect;
  const origin = [
    formatTime(call.timeMs),
    source.format === 'history' ? `${call.tool} history` : call.tool,
    call.sessionId && `session ${call.sessionId}`,
    call.cwd ? `in ${call.cwd}` : 'folder not recorded',
  ];
  const caveats = [
    suspect.isFolderAssumed && 'This holds only if it ran on that drive, or in that folder.',
    !suspect.exists && subject.createdMs !== undefined && 'That path was not found there.',
    ranAfterCreation(suspect, subject) && `It ran after ${subject.path} was created.`,
  ].filter(Boolean);
  return [
    `  ${place}. ${printable(origin.filter(Boolean).join('  ·  '))}`,
    `     ${style.bold(excerptLine(call.text, offset))}`,
    `     ${printable(`${OUTCOMES[evidence]} ${landsAt}: ${reason}.`)}`,
    ...(caveats.length > 0 ? [`     ${printable(caveats.join(' '))}`] : []),
    `     ${style.dim(printable(`${source.path}:${call.line}`))}`,
  ];
}

function sessionLines(sessions: SessionUse[], isTraced: boolean): string[] {
  if (sessions.length === 0) return [];
  const hidden = sessions.length - SESSIONS_IN_TEXT;
  return [
    `  ${isTraced ? 'Other sessions' : 'Sessions'} that used this path, whose results are suspect too:`,
    ...sessions
      .slice(0, SESSIONS_IN_TEXT)
      .map(
        ({ sessionId, calls, lastMs }) =>
          `    ${printable(sessionId)}  ${counted(calls, 'call')}, last ${formatTime(lastMs)}`,
      ),
    ...(hidden > 0 ? [`    and ${hidden} more, which --json lists`] : []),
  ];
}

function isoTime(timeMs: number | undefined): string | null {
  return timeMs === undefined ? null : new Date(timeMs).toISOString();
}

function formatTime(timeMs: number | undefined): string {
  return (
    isoTime(timeMs)
      ?.replace('T', ' ')
      .replace(/\.\d+Z/, ' UTC') ?? 'time not recorded'
  );
}

export function blameDocument({ traces, coverage, unanalysedCalls, searched, unreadable }: BlameReport): object {
  return { findings: traces.map(traceDocument), searched, coverage, unanalysedCalls, unreadable };
}

function traceDocument({ subject, isTraced, suspects, suspectCount, otherSessions }: Trace): object {
  const { path, hostPath, finding, createdMs } = subject;
  return {
    path,
    hostPath,
    kind: finding.kind,
    findingPath: finding.path,
    createdAt: isoTime(createdMs),
    traced: isTraced,
    suspectCount,
    suspects: suspects.map(suspectDocument),
    otherSessions: otherSessions.map(({ sessionId, calls, lastMs }) => ({ sessionId, calls, lastAt: isoTime(lastMs) })),
  };
}

function suspectDocument({ call, source, evidence, reason, landsAt, exists, offset }: Suspect): object {
  return {
    evidence,
    reason,
    landsAt,
    exists,
    command: excerpt(call.text, offset, JSON_TEXT_LENGTH),
    tool: call.tool,
    time: isoTime(call.timeMs),
    sessionId: call.sessionId ?? null,
    cwd: call.cwd ?? null,
    source: source.format,
    file: source.path,
    line: call.line,
  };
}
