// What the post-tool-use hook saw, as suspects. The transcripts then explain them, and show what else was running.
import type { RecordedCall } from '../../agents/recorded-call.ts';
import type { LoggedObservation } from '../observe/log.ts';
import type { AgentLabel } from '../records/files.ts';
import { indexedPath, type SubjectIndex } from './subject-index.ts';
import type { BlameSubject } from './subjects.ts';
import { CLOCK_SLACK_MS, type Suspect } from './suspects.ts';

interface ObservedCall {
  observation: LoggedObservation;
  subject: BlameSubject;
  suspect: Suspect & Required<Pick<Suspect, 'observed'>>;
}

export class ObservedCalls {
  readonly #calls: ObservedCall[];

  constructor(index: SubjectIndex, observations: LoggedObservation[], agents: AgentLabel[]) {
    this.#calls = observations.flatMap((observation) => callsOf(observation, index, agents));
    for (const one of this.#calls) {
      const { sinceMs, atMs } = one.observation;
      one.suspect.observed.isUncertain ||= this.#calls.some(
        ({ subject, observation }) =>
          subject === one.subject &&
          observation !== one.observation &&
          Math.min(atMs, observation.atMs) > Math.max(sinceMs, observation.sinceMs) &&
          // One session's looks follow each other, unless both calls compared with the same one.
          (observation.sessionId !== one.observation.sessionId || observation.sinceMs === sinceMs),
      );
    }
  }

  get all(): readonly Pick<ObservedCall, 'subject' | 'suspect'>[] {
    return this.#calls;
  }

  /** Notes whether a recorded call began between the two looks of an observation that is not its own. */
  noteParallel(call: RecordedCall): void {
    const { timeMs } = call;
    if (timeMs === undefined || !call.shell) return;
    for (const { observation, subject, suspect } of this.#calls) {
      const untilMs = Math.min(observation.atMs, (suspect.observed.isCreation && subject.createdMs) || Infinity);
      const isBetween = timeMs > observation.sinceMs && timeMs < untilMs;
      if (isBetween && !isSameCall(observation, call)) suspect.observed.isUncertain = true;
    }
  }

  /** Whether `way` is a transcript's record of an observed call. If so, the two become one suspect. */
  absorbs(subject: BlameSubject, way: Suspect): boolean {
    const known = this.#calls.find((one) => one.subject === subject && isSameCall(one.observation, way.call));
    if (known && way.evidence !== 'converted') {
      const { suspect } = known;
      suspect.observed.isExplained = true;
      suspect.reason = `${suspect.reason}, and ${way.reason}`;
      if (way.call.text.startsWith(suspect.call.text.slice(0, way.offset))) suspect.offset = way.offset;
    }
    return known !== undefined;
  }
}

function callsOf(observation: LoggedObservation, index: SubjectIndex, agents: AgentLabel[]): ObservedCall[] {
  const { tool, shell, command: text, line, callId: id, atMs: timeMs, sinceMs, sessionId, cwd } = observation;
  const agent = agents.find(({ name }) => name === observation.agent);
  const calls = new Map<BlameSubject, ObservedCall>();
  for (const { path, createdMs, isNew, isBeforeCall, writes } of observation.changes) {
    const matches = isBeforeCall ? [] : [...writes, path].flatMap((written) => index.matchesOf(indexedPath(written)));
    for (const { subject, isInside, exists, landsAt } of matches) {
      // Litter of the same name that has since been cleaned away says nothing of this one.
      const isEarlierLitter = createdMs > 0 && (subject.createdMs ?? 0) > timeMs + CLOCK_SLACK_MS;
      if (calls.has(subject) || !isInside || isEarlierLitter) continue;
      const isCreation = subject.path === path ? isNew : isNew || (subject.createdMs ?? 0) >= sinceMs;
      const suspect: ObservedCall['suspect'] = {
        call: { tool, shell, text, line, id, timeMs, sessionId, cwd },
        source: { path: observation.file, format: 'hook-log', agent },
        evidence: 'observed',
        reason: `the hook saw it ${isCreation ? 'appear' : 'change'} right after this call`,
        offset: 0,
        landsAt,
        exists,
        isInside,
        isWrite: true,
        isFolderAssumed: false,
        observed: { isCreation, isUncertain: observation.otherSessions > 0, isExplained: false },
      };
      calls.set(subject, { observation, subject, suspect });
    }
  }
  return [...calls.values()];
}

/** Not every agent gives a hook the call's id, and the log keeps only the start of a long command. */
function isSameCall({ callId, sessionId, command, sinceMs, atMs }: LoggedObservation, call: RecordedCall): boolean {
  if (callId !== undefined && callId === call.id) return true;
  const { timeMs = 0 } = call;
  const isSameText = command.endsWith('…') ? call.text.startsWith(command.slice(0, -1)) : call.text === command;
  return sessionId === call.sessionId && isSameText && timeMs >= sinceMs - CLOCK_SLACK_MS && timeMs <= atMs;
}
