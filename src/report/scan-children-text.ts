// What `scan PATH` adds to a finding: its children, largest first.
import { printable } from '../paths/printable.ts';
import type { Child, FindingContents } from '../scan/children.ts';
import type { Proof } from '../scan/second-copies/prove.ts';
import { adviceLines, describeFinding } from './finding-text.ts';
import { counted, formatAge, formatBytes, formatTable } from './format.ts';
import { describeOnlyCopies } from './only-copies-text.ts';
import { joinParagraphs, type ScanView } from './scan-text.ts';
import { commandLine, pathArgument } from './suggest.ts';

export const CHILDREN_SHOWN = 50;
const CHILDREN_SUGGESTED = 3;

export function inspectionLines(inspection: FindingContents, view: ScanView): string[] {
  const { finding, proof, children, omitted } = inspection;
  const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  return joinParagraphs([
    describeFinding(finding, view),
    indent([
      ...childLines(children, view),
      ...(omitted > 0 ? [`and ${counted(omitted, 'smaller one')}, which --verbose lists`] : []),
    ]),
    indent(proof ? proofLines(proof) : []),
    indent([...childAdvice(inspection, view), ...adviceLines(finding, { ...view, isInside: true })]),
  ]);
}

function proofLines({ onlyCopies, spare, doubts }: Proof): string[] {
  const copies = spare ? 'Everything in it has a second copy' : describeOnlyCopies(onlyCopies);
  return [copies, ...doubts.slice(0, CHILDREN_SUGGESTED)].filter(Boolean).map((line) => printable(`${line}.`));
}

function childLines(children: readonly Child[], { now, style }: ScanView): string[] {
  if (children.length === 0) return [];
  const rows = children.map((child) => [
    formatBytes(child.bytes).padStart(9),
    counted(child.files, 'file'),
    formatAge(child.modifiedAt, now),
    child.onlyCopies.files > 0 ? counted(child.onlyCopies.files, 'file') : child.spare ? 'none' : 'not known',
    printable(`${child.name}${child.isFolder ? '\\' : ''}${remarkOn(child)}`),
  ]);
  const [heading = '', ...lines] = formatTable([['     Size', 'Holds', 'Changed', 'Only copies', 'Name'], ...rows]);
  return [style.dim(heading), ...lines];
}

function remarkOn({ owner, repositories }: Child): string {
  const remarks = [
    ...(owner ? [`${owner}'s, and there on purpose`] : []),
    ...(repositories.length > 0 ? [counted(repositories.length, 'git checkout')] : []),
  ];
  return remarks.length > 0 ? `  (${remarks.join('; ')})` : '';
}

function childAdvice({ finding, children, isDivisible }: FindingContents, { scopeArguments }: ScanView): string[] {
  // What blocks the whole may lie in any child.
  if (!isDivisible || finding.blockers.length > 0) return [];
  const unowned = children.filter(({ owner }) => !owner);
  const spare = unowned.filter((child) => child.spare).slice(0, CHILDREN_SUGGESTED);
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
