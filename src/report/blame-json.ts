import type { Unreadable } from '../scan/finding.ts';
import type { Blame } from '../trace/blame/blame.ts';
import type { BlameSubject } from '../trace/blame/subjects.ts';
import type { Suspect, Trace } from '../trace/blame/suspects.ts';
import { excerpt, landingOf, quote } from './record-text.ts';

export function blameDocument(blame: Blame, unreadable: Unreadable[], showsFullCommands: boolean): object {
  const { traces, coverage, unanalysedCalls, searched, startupExports } = blame;
  const findings = traces.map((trace) => traceDocument(trace, showsFullCommands));
  return { findings, searched, coverage, unanalysedCalls, startupExports, unreadable };
}

function traceDocument({ subject, isTraced, suspects, suspectCount, otherSessions }: Trace, isFull: boolean): object {
  const { path, hostPath, finding, origin, createdMs } = subject;
  return {
    path,
    hostPath,
    kind: finding.kind,
    findingPath: finding.path,
    createdAt: isoTime(createdMs),
    traced: isTraced,
    cause: origin.by === 'path' ? null : origin.reason,
    suspectCount,
    suspects: suspects.map((suspect) => suspectDocument(suspect, subject, isFull)),
    otherSessions: otherSessions.map(({ sessionId, calls, lastMs }) => ({ sessionId, calls, lastAt: isoTime(lastMs) })),
  };
}

function suspectDocument(suspect: Suspect, subject: BlameSubject, isFull: boolean): object {
  const { call, source, evidence, reason, exists, offset, observed } = suspect;
  return {
    evidence,
    reason,
    landsAt: landingOf(suspect, subject, isFull),
    exists,
    uncertain: observed?.isUncertain ?? false,
    command: excerpt(quote(call.shell, { text: call.text, offset }, isFull)),
    agent: source.agent?.name ?? null,
    tool: call.tool,
    shell: call.shell ?? null,
    time: isoTime(call.timeMs),
    sessionId: call.sessionId ?? null,
    cwd: call.cwd ?? null,
    source: source.format,
    file: source.path,
    line: call.line,
  };
}

export function isoTime(timeMs: number | undefined): string | null {
  return timeMs === undefined ? null : new Date(timeMs).toISOString();
}
