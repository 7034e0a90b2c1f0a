// `# drive-litter-ignore rule-a, rule-b -- why`, at the end of a line or alone on the line before.
import { addTo } from '../../collections/maps.ts';
import { UserError } from '../../host/errors.ts';
import { RULE_NAMES } from '../catalogue.ts';
import type { Lines } from './lines.ts';

/** A `#` right after a quote or a letter starts no comment. */
const DIRECTIVE = /(?<![^\s;<])#[ \t]*drive-litter-ignore(?![\w-])(.*)/g;

/** The rules that are suppressed on each line. A comment that names none stands for all. */
export function suppressionsIn(
  file: string,
  lines: Lines,
  commands: readonly { start: number; end: number }[],
): Map<number, readonly string[]> {
  const written = new Map<number, string[]>();
  for (const { 1: rest = '', index } of lines.text.matchAll(DIRECTIVE)) {
    const { line } = lines.positionOf(index);
    const rules = rest.replace(/(?:--|#>).*/, '').match(/[^\s,:]+/g) ?? RULE_NAMES;
    const unknown = rules.find((rule) => !(RULE_NAMES as readonly string[]).includes(rule));
    if (unknown) {
      throw new UserError(
        `${file}:${line} ignores an unknown rule, ${unknown}`,
        'Put -- before a reason. `guard rules` lists the names.',
      );
    }
    const standsAlone = /^\s*<?$/.test(lines.text.slice(lines.startOf(line), index));
    const covered = standsAlone ? line + 1 : line;
    for (const rule of rules) addTo(written, covered, rule);
  }

  // No comment fits after a `\` or in a here-document, so one on a command covers all of its lines.
  const suppressed = new Map(written);
  for (const { start, end } of written.size > 0 ? commands : []) {
    const first = lines.positionOf(start).line;
    const rules = written.get(first);
    const last = lines.positionOf(end).line;
    for (let line = first + 1; rules && line <= last; line++)
      suppressed.set(line, [...rules, ...(written.get(line) ?? [])]);
  }
  return suppressed;
}
