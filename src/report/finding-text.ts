import { hostSegmentsBelow, pathBelow } from '../paths/drive-map.ts';
import { printable } from '../paths/printable.ts';
import type { Candidate, Finding } from '../scan/finding.ts';
import { KINDS } from '../scan/kinds/index.ts';
import { needsDeregistering } from '../worktree/checkout.ts';
import type { Repository } from '../worktree/classify.ts';
import { counted, formatAge, formatBytes, formatTable } from './format.ts';
import { describeRisks, describeState } from './repository-text.ts';
import { commandLine, pathArgument } from './suggest.ts';
import type { Style } from './terminal.ts';

export interface FindingView {
  style: Style;
  now: number;
  /** The options that another command needs to see the same finding, such as `--project`. */
  scopeArguments: string[];
}

const MAX_BLOCKERS_SHOWN = 10;

/** `phantom of D:\`, `flattened path for C:\Users\me\wt`. */
export function describeKind(candidate: Candidate): string {
  const { label, describe } = KINDS[candidate.kind];
  return describe?.(candidate) ?? (candidate.intendedPath ? `${label} for ${candidate.intendedPath}` : label);
}

export function headline(finding: Finding, { style, now }: FindingView): string {
  const colour = finding.confidence === 'high' ? style.red : style.yellow;
  const size = `${counted(finding.files, 'file')}, ${formatBytes(finding.bytes)}`;
  const [created, changed] = [finding.createdAt, finding.modifiedAt].map((time) => formatAge(time, now));
  const age = `created ${created}${changed !== created && finding.modifiedAt > finding.createdAt ? `, changed ${changed}` : ''}`;
  return `${colour.bold(printable(finding.path))}  ${[printable(describeKind(finding)), size, age].join('  ·  ')}`;
}

/** What it is, why it matters, and what to do next. */
export function findingLines(finding: Finding, view: FindingView): string[] {
  const { confidence, evidence, repositories } = finding;
  return [
    headline(finding, view),
    view.style.dim(printable(`  ${confidence} confidence: ${evidence.join('; ')}`)),
    ...repositories.flatMap((repository, index) =>
      repositoryLines(finding, repository, index === repositories.length - 1, view.style),
    ),
    ...adviceLines(finding, view).map((line) => `  ${repositories.length > 0 ? '   ' : ''}${line}`),
  ];
}

function routeTo(finding: Finding, repository: Repository): string[] {
  return hostSegmentsBelow(finding.hostPath, repository.hostPath) ?? [];
}

function repositoryLines(finding: Finding, repository: Repository, isLast: boolean, style: Style): string[] {
  const name = routeTo(finding, repository).join('\\') || '.';
  const risks = describeRisks(repository.riskCounts);
  return [
    `  ${isLast ? '└─' : '├─'} ${style.bold(printable(name))}  ${printable(describeState(repository))}`,
    ...(risks ? [`  ${isLast ? ' ' : '│'}    ${style.yellow(risks)}`] : []),
  ];
}

function adviceLines(finding: Finding, view: FindingView): string[] {
  const { blockers, repositories } = finding;
  const registered = repositories.filter(({ state }) => needsDeregistering(state)).length;
  const deregister = `Deregister ${registered === 1 ? 'it' : 'them'} before removing anything`;
  if (blockers.length > 0) {
    const hidden = blockers.length - MAX_BLOCKERS_SHOWN;
    return [
      'It cannot be moved as it is:',
      ...blockers
        .slice(0, MAX_BLOCKERS_SHOWN)
        .flatMap(({ reason, wayForward }) => [`  ${reason}`, `    → ${wayForward}`]),
      ...(hidden > 0 ? [`  and ${hidden} more, which --json lists`] : []),
      ...(registered > 0 ? [`It also holds ${counted(registered, 'registered worktree')}. ${deregister}.`] : []),
    ].map(printable);
  }
  const commands = suggestions(finding, registered > 0, view.scopeArguments);
  if (commands.length === 0) return ['Its name cannot be pasted into a shell: take its path from --json.'];
  const isDoubtful = finding.confidence === 'low' || finding.action === 'review';
  const lead = registered > 0 ? deregister : isDoubtful ? 'Look inside first. If it is litter' : 'Next';
  return [`${lead}:`, ...formatTable(commands).map((line) => `  ${printable(line)}`)];
}

function suggestions(finding: Finding, holdsRegistered: boolean, scopeArguments: string[]): string[][] {
  const { intendedPath, repositories } = finding;
  const suggest = (verb: string, effect: string): string[][] => {
    const line = commandLine(verb, pathArgument(finding), ...scopeArguments);
    return line ? [[line, `  ${effect}`]] : [];
  };
  const clean = suggest('clean', holdsRegistered ? 'deregister and quarantine it' : 'quarantine it');
  if (!intendedPath) return clean;

  const [only] = repositories.length === 1 ? repositories.filter(({ state }) => state === 'registered') : [];
  const effect = only
    ? `move it to ${pathBelow(intendedPath, ...routeTo(finding, only))}, still registered`
    : `move what it holds to ${intendedPath}`;
  return [...suggest('rescue', effect), ...clean];
}
