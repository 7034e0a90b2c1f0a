// `# drive-litter-ignore rule-a, rule-b -- why` in a call says that its author means what those rules object to.
import type { Span } from '../shell/model.ts';
import { CATALOGUE } from './catalogue.ts';
import type { Objection } from './objections.ts';
import type { Analysis } from './rule.ts';

export const WAIVER = '# drive-litter-ignore';

const COMMENT = /(?<![^\s;<])#[ \t]*drive-litter-ignore(?![\w-])(.*)/g;
const MOST_COMMENTS = 20;

export function isWaivable(rule: Objection['rule']): boolean {
  return rule !== 'budget-exhausted' && CATALOGUE[rule].kind === 'litter' && !CATALOGUE[rule].guardsData;
}

/** Marks the refusals that a comment in `text` waives, and leaves out such warnings. One that names no rule is for all. */
export function withWaivers(objections: Objection[], text: string, analysis: Analysis, from = 0): Objection[] {
  if (objections.length === 0 || !text.includes('drive-litter-ignore')) return objections;
  const lists = [...text.matchAll(COMMENT)]
    .slice(-MOST_COMMENTS)
    .filter(({ index }) => index >= from && !isData(index, analysis))
    .map(([, rest = '']) => rest.replace(/(?:--|#>).*/, '').match(/[^\s,:]+/g));
  const waives = ({ rule }: Objection): boolean =>
    isWaivable(rule) && lists.some((names) => !names || names.some((name) => name === rule));
  const waived = objections.filter((objection) => objection.level === 'deny' && waives(objection));
  return [
    ...objections.filter((objection) => !waives(objection)),
    ...waived.map((objection): Objection => ({ ...objection, level: 'warn', isWaived: true, correction: undefined })),
  ];
}

/** A script that the call only writes to a file may hold such a comment for the linter. */
function isData(offset: number, { commands }: Analysis): boolean {
  const holds = (span: Span | undefined): boolean => span !== undefined && span.start <= offset && offset < span.end;
  return commands.some(({ args, stdin }) => holds(stdin) || args.some(holds));
}
