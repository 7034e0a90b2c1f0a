// The calls that could have made one subject, ranked, and the sessions that used it.
import type { RecordedCall } from '../../agents/recorded-call.ts';
import type { AgentLabel } from '../records/files.ts';
import type { BlameSubject } from './subjects.ts';

/** What ties a call to a path, strongest first. */
export const EVIDENCE = [
  'observed', // the post-tool-use hook saw the path change right after the call
  'unconverted', // the path reached its program in a form that leads there
  'named', // the call spelled out the litter's own path
  'possible', // it leads there only under a condition that the record cannot show
  'converted', // the same text, but it was converted
] as const;
export type Evidence = (typeof EVIDENCE)[number];

/** The file that records a call. */
export interface CallSource {
  path: string;
  format: 'transcript' | 'history' | 'corpus' | 'unknown' | 'hook-log';
  agent?: AgentLabel | undefined;
}

export interface Suspect {
  call: RecordedCall;
  source: CallSource;
  evidence: Evidence;
  reason: string;
  /** Where in the command the path stands. */
  offset: number;
  landsAt: string;
  /** Whether that place exists now. */
  exists: boolean;
  /** Whether it is the subject or lies inside, as opposed to a folder above. */
  isInside: boolean;
  isWrite: boolean;
  /** The record has no folder, so the call was tried in the subject's. */
  isFolderAssumed: boolean;
  /** Set for an observed call. */
  observed?: {
    /** It made the subject, as opposed to writing to it later. */
    isCreation: boolean;
    /** Other calls ran between the two looks, so one of those may be the cause. */
    isUncertain: boolean;
    /** Its own text leads there too. */
    isExplained: boolean;
  };
}

export interface SessionUse {
  sessionId: string;
  calls: number;
  lastMs: number | undefined;
}

export interface Trace {
  subject: BlameSubject;
  /** Whether any suspect is more than the same text, converted. */
  isTraced: boolean;
  /** The likeliest first. */
  suspects: Suspect[];
  suspectCount: number;
  /** Apart from that of the likeliest suspect; the latest first. */
  otherSessions: SessionUse[];
}

const MAX_SUSPECTS = 20;

/** A call is recorded before it runs, but file times can be coarse. */
export const CLOCK_SLACK_MS = 5000;

export class SuspectList {
  readonly #subject: BlameSubject;
  #suspects: Suspect[] = [];
  #suspectCount = 0;
  readonly #sessions = new Map<string, SessionUse>();

  constructor(subject: BlameSubject) {
    this.#subject = subject;
  }

  noteUse({ sessionId, timeMs }: RecordedCall): void {
    if (!sessionId) return;
    const { calls = 0, lastMs = 0 } = this.#sessions.get(sessionId) ?? {};
    this.#sessions.set(sessionId, { sessionId, calls: calls + 1, lastMs: Math.max(lastMs, timeMs ?? 0) || undefined });
  }

  add(suspect: Suspect): void {
    this.#suspectCount++;
    if (this.#suspects.push(suspect) > 2 * MAX_SUSPECTS) this.#suspects = likeliest(this.#suspects, this.#subject);
  }

  toTrace(): Trace {
    const suspects = likeliest(this.#suspects, this.#subject);
    const culprit = suspects.find(({ evidence }) => evidence !== 'converted');
    const otherSessions = [...this.#sessions.values()]
      .filter(({ sessionId }) => sessionId !== culprit?.call.sessionId)
      .toSorted((left, right) => (right.lastMs ?? 0) - (left.lastMs ?? 0));
    const suspectCount = this.#suspectCount;
    return { subject: this.#subject, isTraced: Boolean(culprit), suspects, suspectCount, otherSessions };
  }
}

export function likeliest(suspects: Suspect[], subject: BlameSubject): Suspect[] {
  return suspects
    .map((suspect) => ({ suspect, rank: rankOf(suspect, subject) }))
    .toSorted((left, right) => left.rank.map((value, index) => value - (right.rank[index] ?? 0)).find(Boolean) ?? 0)
    .slice(0, MAX_SUSPECTS)
    .map(({ suspect }) => suspect);
}

export function ranAfterCreation({ call: { timeMs }, observed }: Suspect, { createdMs }: BlameSubject): boolean {
  if (observed) return !observed.isCreation;
  return timeMs !== undefined && createdMs !== undefined && timeMs > createdMs + CLOCK_SLACK_MS;
}

/** Lower is likelier, and an earlier number outweighs all that follow it. */
function rankOf(suspect: Suspect, subject: BlameSubject): number[] {
  const { evidence, exists, isInside, isWrite, isFolderAssumed, call, observed } = suspect;
  const { createdMs = Date.now() } = subject;
  return [
    !observed,
    !observed?.isCreation,
    !observed?.isExplained,
    evidence === 'converted',
    !exists,
    EVIDENCE.indexOf(evidence),
    !isWrite,
    !isInside,
    ranAfterCreation(suspect, subject),
    isFolderAssumed,
    Math.abs((call.timeMs ?? 0) - createdMs),
  ].map(Number);
}
