// Long lists, cut short.
import { andMore } from '../collections/wording.ts';

export const MOST_LINES = 12;

interface Abridgement<Member, Line> {
  /** How many of a long list are shown. */
  most?: number;
  linesOf: (member: Member) => Line[];
  /** Is given `and 1,290 more`. */
  lineForRest: (text: string) => Line;
}

/** The first few, and a line that counts the rest. That line never stands for one member, which would save nothing. */
function abridge<Member, Line>(
  members: readonly Member[],
  { most = MOST_LINES, linesOf, lineForRest }: Abridgement<Member, Line>,
): Line[] {
  if (members.length <= most + 1) return members.flatMap(linesOf);
  return [...members.slice(0, most).flatMap(linesOf), lineForRest(andMore(members.length - most))];
}

export function abridgeLines(lines: readonly string[], most?: number): string[] {
  return abridge(lines, { most, linesOf: (line) => [line], lineForRest: (text) => text });
}

/** For a command whose `--verbose` lists them all. */
export function abridgeUnlessVerbose<Member, Line>(
  members: readonly Member[],
  verbose: boolean,
  linesOf: (member: Member) => Line[],
  lineForRest: (text: string) => Line,
): Line[] {
  const most = verbose || members.length <= MOST_LINES ? Infinity : MOST_LINES - 2;
  return abridge(members, { most, linesOf, lineForRest: (text) => lineForRest(`${text}; --verbose lists them all`) });
}
