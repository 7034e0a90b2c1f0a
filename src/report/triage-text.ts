import { counted } from '../collections/wording.ts';
import { printable } from '../paths/printable.ts';
import type { Proven } from '../selection/item.ts';
import { DAY_MS, inWords, mayGo, type ReasonName, reasonsToKeep } from '../selection/verdict.ts';
import { withVerdict } from '../selection/worktrees.ts';
import { describeRisks } from '../worktree/risk-text.ts';
import { abridgeLines } from './abridge.ts';
import { describeKind } from './finding-text.ts';
import { describeSize, formatAge, formatBytes, formatDuration, formatTable, withoutStart } from './format.ts';
import { describeOnlyCopies, describeSpare } from './only-copies-text.ts';
import { describeState } from './repository-text.ts';
import type { Style } from './terminal.ts';
import { briefReasons, describeLeftover } from './worktrees-report.ts';

const COMFORTABLE_PATH = 24;
const SHORTEST_PATH = 12;

/** Why something that is spare does not start ticked. */
const CAUTIONS: Partial<Record<ReasonName, string>> = {
  'low-confidence': 'may not be litter',
  'in-use': 'in use',
  recent: 'recently used',
};

/** The reasons that nothing else in a summary gives. */
const TOLD = new Set<ReasonName>(['unmerged', 'default-branch', 'in-use', 'recent']);

/** One row for each finding. A narrow window loses the age first, and then the start of the path. */
export function triageRows(findings: readonly Proven[], width: number, now: number): string[] {
  const rows = findings.map((finding) => ({
    size: formatBytes(finding.bytes).padStart(9),
    path: printable(finding.path),
    age: now - Date.parse(finding.activeAt) < DAY_MS ? 'today' : formatDuration(now - Date.parse(finding.activeAt)),
    verdict: briefVerdict(finding),
  }));
  const widest = (cell: 'age' | 'verdict'): number =>
    rows.reduce((most, row) => Math.max(most, row[cell].length + 2), 0);
  const withoutAge = width - 11 - widest('verdict');
  const showsAge = withoutAge - widest('age') >= COMFORTABLE_PATH;
  const room = Math.max(showsAge ? withoutAge - widest('age') : withoutAge, SHORTEST_PATH);
  const cells = rows.map(({ size, path, age, verdict }) => [
    size,
    withoutStart(path, room),
    ...(showsAge ? [age] : []),
    verdict,
  ]);
  return formatTable(cells);
}

function briefVerdict(item: Proven): string {
  const { proof, owner, owned = [], repositories, blockers, gone } = item;
  if (item.kind === 'worktree') {
    const [first = gone ? 'stale entry' : 'merged', second] = briefReasons(withVerdict(item));
    return printable(item.leftover ? (second ?? 'spare leftover') : first);
  }
  if (blockers.length > 0) return 'cannot move whole';
  if (owner) return `${owner}'s`;
  if (mayGo(item, 'spare')) {
    if (owned.length > 0) return `partly ${owned[0]?.owner}'s`;
    const [caution] = reasonsToKeep(item, 'ticked');
    return caution ? (CAUTIONS[caution.name] ?? 'spare') : gone ? 'stale entry' : 'spare';
  }
  if (proof.onlyCopies.files === 0) return proof.doubts.length > 0 ? 'not proven' : 'holds git work';
  const copies = counted(proof.onlyCopies.files, 'only copy', 'only copies');
  return repositories.length > 0 ? `${copies}, git` : copies;
}

/** All that a person should know before deciding on one finding. */
export function triageSummary(finding: Proven, style: Style, now: number): string[] {
  const { path, modifiedAt, confidence, evidence, repositories, blockers, owner, owned = [] } = finding;
  const facts = `${describeSize(finding)}, changed ${formatAge(modifiedAt, now)}`;
  const checkouts = repositories.map((repository) => {
    const name = repository.path.slice(path.length + 1);
    const risks = describeRisks(repository.riskCounts);
    return (
      printable(`${name ? `${name}: ` : ''}${describeState(repository)}`) + (risks && `\n  ${style.yellow(risks)}`)
    );
  });
  const isWorktree = finding.kind === 'worktree';
  const cautions = reasonsToKeep(finding, isWorktree ? 'removable' : 'ticked').filter(({ name }) => TOLD.has(name));
  const owners = [...(owner ? [{ name: 'It', owner }] : []), ...owned];
  return [
    `${style.bold(printable(path))}  ${facts}`,
    ...(finding.leftover ? [style.dim(describeLeftover(finding.leftover.kind))] : []),
    ...(finding.isPart || isWorktree
      ? []
      : [style.dim(printable(`${describeKind(finding)}; ${confidence} confidence: ${evidence.join('; ')}`))]),
    ...abridgeLines(checkouts),
    ...(cautions.length > 0 ? [style.yellow(printable(`Take care: ${inWords(cautions)}.`))] : []),
    ...owners.map((each) =>
      style.yellow(printable(`${each.name} belongs to ${each.owner}, which keeps it here on purpose.`)),
    ),
    mayGo(finding, 'spare') ? style.green(describeSpare(finding)) : style.yellow(printable(whyNotSpare(finding))),
    ...abridgeLines(
      blockers.map(({ reason, wayForward }) => printable(`It cannot be moved whole: ${reason}; ${wayForward}.`)),
    ),
  ];
}

/** The lines on its checkouts have spelled out their work. */
function whyNotSpare(finding: Proven): string {
  const { onlyCopies, doubts } = finding.proof;
  const lacking = [describeOnlyCopies(onlyCopies), doubts[0]].filter(Boolean).join('; ');
  if (lacking) return lacking;
  const reasons = reasonsToKeep(finding, 'spare');
  return reasons.some(({ name }) => name === 'git-work')
    ? 'No second copy was found of its git work.'
    : `It does not count as spare, since ${inWords(reasons)}.`;
}
