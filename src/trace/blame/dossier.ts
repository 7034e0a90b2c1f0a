// What is known against one subject: its best suspects, and the sessions that used it.
import type { RecordedCall, Source } from '../../agents/recorded-call.ts';
import { EVIDENCE, type Evidence } from './landing.ts';
import type { Subject } from './subjects.ts';

export interface Suspect {
  call: RecordedCall;
  source: Source;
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
}

export interface SessionUse {
  sessionId: string;
  calls: number;
  lastMs: number | undefined;
}

export interface Trace {
  subject: Subject;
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
const CLOCK_SLACK_MS = 5000;

export class Dossier {
  readonly subject: Subject;
  #suspects: Suspect[] = [];
  #suspectCount = 0;
  readonly #sessions = new Map<string, SessionUse>();

  constructor(subject: Subject) {
    this.subject = subject;
  }

  /** Notes that one call used the subject. Of the ways in which it might have made it, the best is kept. */
  add({ sessionId, timeMs }: RecordedCall, ways: Suspect[]): void {
    if (sessionId) {
      const { calls = 0, lastMs = 0 } = this.#sessions.get(sessionId) ?? {};
      this.#sessions.set(sessionId, {
        sessionId,
        calls: calls + 1,
        lastMs: Math.max(lastMs, timeMs ?? 0) || undefined,
      });
    }
    const [best] = this.#ranked(ways);
    if (!best) return;
    this.#suspectCount++;
    if (this.#suspects.push(best) > 2 * MAX_SUSPECTS) this.#suspects = this.#ranked(this.#suspects);
  }

  close(): Trace {
    const suspects = this.#ranked(this.#suspects);
    const culprit = suspects.find(({ evidence }) => evidence !== 'converted');
    const otherSessions = [...this.#sessions.values()]
      .filter(({ sessionId }) => sessionId !== culprit?.call.sessionId)
      .toSorted((left, right) => (right.lastMs ?? 0) - (left.lastMs ?? 0));
    return {
      subject: this.subject,
      isTraced: Boolean(culprit),
      suspects,
      suspectCount: this.#suspectCount,
      otherSessions,
    };
  }

  #ranked(suspects: Suspect[]): Suspect[] {
    return suspects
      .map((suspect) => ({ suspect, rank: rankOf(suspect, this.subject) }))
      .toSorted((left, right) => left.rank.map((value, index) => value - (right.rank[index] ?? 0)).find(Boolean) ?? 0)
      .slice(0, MAX_SUSPECTS)
      .map(({ suspect }) => suspect);
  }
}

export function ranAfterCreation({ call: { timeMs } }: Suspect, { createdMs }: Subject): boolean {
  return timeMs !== undefined && createdMs !== undefined && timeMs > createdMs + CLOCK_SLACK_MS;
}

/** Lower is likelier, and an earlier number outweighs all that follow it. */
function rankOf(suspect: Suspect, subject: Subject): number[] {
  const { evidence, exists, isInside, isWrite, isFolderAssumed, call } = suspect;
  const { createdMs = Date.now() } = subject;
  return [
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
