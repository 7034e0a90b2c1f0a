// What `scan PATH` adds to a finding: its children, largest first.
import { counted } from '../collections/wording.ts';
import { printable } from '../paths/printable.ts';
import type { Contents, Entry } from '../selection/contents.ts';
import { checkoutOf, type Item } from '../selection/item.ts';
import { mayGo, reasonsToKeep } from '../selection/verdict.ts';
import { adviceLines, describeFinding } from './finding-text.ts';
import { formatAge, formatBytes, formatTable } from './format.ts';
import { describeOnlyCopies, describeSpare } from './only-copies-text.ts';
import { joinParagraphs, type ScanView } from './scan-text.ts';
import { commandLine, pathArgument } from './suggest.ts';

export const CHILDREN_SHOWN = 50;
const CHILDREN_SUGGESTED = 3;

export function inspectionLines(inspection: Contents, view: ScanView): string[] {
  const { item: finding, entries: children, omitted } = inspection;
  const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  return joinParagraphs([
    describeFinding(finding, view),
    indent([
      ...childLines(children, view),
      ...(omitted > 0 ? [`and ${counted(omitted, 'smaller one')}, which --verbose lists`] : []),
    ]),
    indent(proofLines(finding)),
    indent([...childAdvice(inspection, view), ...adviceLines(finding, { ...view, isInside: true })]),
  ]);
}

function proofLines(item: Item): string[] {
  if (!item.proof) return [];
  const { onlyCopies } = item.proof;
  const reasons = reasonsToKeep(item, 'spare').map(({ name, text }) =>
    name === 'only-copy'
      ? describeOnlyCopies(onlyCopies)
      : text.replace(/^(it|the|git) /, (word) => word.charAt(0).toUpperCase() + word.slice(1)),
  );
  if (reasons.length === 0) return [describeSpare(item)];
  return reasons.map((line) => printable(`${line}.`));
}

function childLines(children: readonly Entry[], { now, style }: ScanView): string[] {
  if (children.length === 0) return [];
  const rows = children.map((child) => [
    formatBytes(child.bytes).padStart(9),
    counted(child.files, 'file'),
    formatAge(new Date(child.modifiedMs).toISOString(), now),
    child.proof.onlyCopies.files > 0
      ? counted(child.proof.onlyCopies.files, 'file')
      : mayGo(child, 'spare')
        ? 'none'
        : 'not known',
    printable(`${child.name}${child.isFolder ? '\\' : ''}${remarkOn(child)}`),
  ]);
  const [heading = '', ...lines] = formatTable([['     Size', 'Holds', 'Changed', 'Only copies', 'Name'], ...rows]);
  return [style.dim(heading), ...lines];
}

function remarkOn({ owner, repositories }: Entry): string {
  const remarks = [
    ...(owner ? [`${owner}'s, and there on purpose`] : []),
    ...(repositories.length > 0 ? [counted(repositories.length, 'git checkout')] : []),
  ];
  return remarks.length > 0 ? `  (${remarks.join('; ')})` : '';
}

function childAdvice({ item: finding, entries: children }: Contents, { scopeArguments }: ScanView): string[] {
  // What blocks the whole may lie in any child.
  if (checkoutOf(finding) || finding.leftover || finding.blockers.length > 0) return [];
  const unowned = children.filter(({ owner }) => !owner);
  const spare = unowned.filter((child) => mayGo(child, 'spare')).slice(0, CHILDREN_SUGGESTED);
  const [lead, chosen] =
    spare.length > 0
      ? ['To quarantine the largest that have a second copy', spare]
      : [
          'To quarantine a part of it, name that part',
          unowned.filter(({ repositories }) => repositories.length === 0).slice(0, 1),
        ];
  const command =
    chosen.length > 0 && children.length > 1 && commandLine('clean', ...chosen.map(pathArgument), ...scopeArguments);
  return command ? [`${lead}:`, `  ${printable(command)}`] : [];
}
