// What the post-tool-use hook saw, as suspects. The transcripts then explain them, and show what else was running.
import type { RecordedCall } from '../../agents/recorded-call.ts';
import { type LoggedObservation, loggedOutline } from '../observe/log.ts';
import type { AgentLabel } from '../records/files.ts';
import { indexedPath, type SubjectIndex } from './subject-index.ts';
import type { BlameSubject } from './subjects.ts';
import { CLOCK_SLACK_MS, type Suspect } from './suspects.ts';

interface ObservedCall {
  observation: LoggedObservation;
  subject: BlameSubject;
  /** A transcript's record of it, once one has been met. */
  recorded?: RecordedCall;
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

  /** Takes a recorded call for an observation's own, or notes that it began between that observation's two looks. */
  noteRecorded(call: RecordedCall): void {
    if (!call.shell) return;
    const { timeMs = 0 } = call;
    for (const one of this.#calls) {
      const { observation, subject, suspect, recorded } = one;
      const untilMs = Math.min(observation.atMs, (suspect.observed.isCreation && subject.createdMs) || Infinity);
      const isBetween = (atMs = 0): boolean => atMs > observation.sinceMs && atMs < untilMs;
      const hasItsId = ({ id }: RecordedCall): boolean => id !== undefined && id === observation.callId;
      const isOwn = hasItsId(call) || (!(recorded && hasItsId(recorded)) && looksLike(observation, call));
      // Two calls can share an outline. The later is taken, and the earlier then counts as any other.
      if (isBetween(isOwn ? recorded?.timeMs : timeMs)) suspect.observed.isUncertain = true;
      if (!isOwn) continue;
      one.recorded = call;
      suspect.call.text = call.text;
      suspect.offset = 0;
    }
  }

  /** Whether `way` is a transcript's record of an observed call. If so, the two become one suspect. */
  absorbs(subject: BlameSubject, way: Suspect): boolean {
    const known = this.#calls.find((one) => one.subject === subject && one.recorded === way.call);
    if (known && way.evidence !== 'converted') {
      const { suspect } = known;
      suspect.observed.isExplained = true;
      suspect.reason = `${suspect.reason}, and ${way.reason}`;
      suspect.offset = way.offset;
    }
    return known !== undefined;
  }
}

function callsOf(observation: LoggedObservation, index: SubjectIndex, agents: AgentLabel[]): ObservedCall[] {
  const { tool, shell, outline: text, line, callId: id, atMs: timeMs, sinceMs, sessionId, cwd } = observation;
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

/** Not every agent gives a hook the call's id. */
function looksLike({ sessionId, shell, outline, sinceMs, atMs }: LoggedObservation, call: RecordedCall): boolean {
  const { timeMs = 0 } = call;
  const isAtThatTime = sessionId === call.sessionId && timeMs >= sinceMs - CLOCK_SLACK_MS && timeMs <= atMs;
  return isAtThatTime && loggedOutline(shell, call.text) === outline;
}
