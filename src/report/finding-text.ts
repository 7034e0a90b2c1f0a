import { andMore, counted, firstNames } from '../collections/wording.ts';
import { hostSegmentsBelow, pathBelow } from '../paths/drive-map.ts';
import { printable } from '../paths/printable.ts';
import type { Candidate, Finding } from '../scan/finding.ts';
import { KINDS } from '../scan/kinds/index.ts';
import { needsDeregistering } from '../worktree/checkout.ts';
import type { Repository } from '../worktree/classify.ts';
import { describeRisks } from '../worktree/risk-text.ts';
import { risksIn } from '../worktree/risks.ts';
import { describeSize, formatAge, formatTable } from './format.ts';
import { describeFacts, describeState } from './repository-text.ts';
import { commandLine, pathArgument } from './suggest.ts';
import type { Style } from './terminal.ts';

export interface FindingView {
  style: Style;
  now: number;
  /** The options that another command needs to see the same finding, such as `--project`. */
  scopeArguments: string[];
  /** Whether `rescue` could move what lies at a host path to that intended path. */
  canRescue?: (hostPath: string, intendedPath: string) => boolean;
  /** Its children are on the screen already. */
  isInside?: boolean;
}

const MAX_BLOCKERS_SHOWN = 10;
/** In files. */
const SMALL_FINDING = 25;

/** `phantom of D:\`, `flattened path for C:\Users\me\wt`. */
export function describeKind(candidate: Candidate): string {
  if (candidate.leftover) return `leftover of a worktree of ${candidate.leftover.parent ?? 'some repository'}`;
  const { label, describe } = KINDS[candidate.kind];
  return describe?.(candidate) ?? (candidate.intendedPath ? `${label} for ${candidate.intendedPath}` : label);
}

export function headline(finding: Finding, { style, now }: FindingView): string {
  const colour = finding.confidence === 'high' ? style.red : style.yellow;
  if (finding.gone) return `${colour.bold(printable(finding.path))}  gone, but git still lists it as a worktree`;
  const size = describeSize(finding);
  const [created, changed] = [finding.createdAt, finding.modifiedAt].map((time) => formatAge(time, now));
  const age = `created ${created}${changed !== created && finding.modifiedAt > finding.createdAt ? `, changed ${changed}` : ''}`;
  return `${colour.bold(printable(finding.path))}  ${[printable(describeKind(finding)), size, age].join('  ·  ')}`;
}

/** What it is, why it matters, and what to do next. */
export function findingLines(finding: Finding, view: FindingView): string[] {
  const indent = finding.repositories.length > 0 ? '     ' : '  ';
  return [...describeFinding(finding, view), ...adviceLines(finding, view).map((line) => indent + line)];
}

export function describeFinding(finding: Finding, view: FindingView): string[] {
  const { repositories } = finding;
  return [
    ...openingLines(finding, view),
    ...repositories.flatMap((repository, index) =>
      repositoryLines(finding, repository, index === repositories.length - 1, view),
    ),
  ];
}

/** For a long report: its checkouts are counted, and it suggests no command. */
export function briefLines(finding: Finding, view: FindingView): string[] {
  const { repositories, owned = [] } = finding;
  const registered = repositories.filter(({ state }) => needsDeregistering(state)).length;
  const withWork = repositories.filter(({ riskCounts }) => risksIn(riskCounts).length > 0);
  const names = withWork.map((repository) => routeTo(finding, repository).join('\\') || '.');
  const work = names.length > 0 ? `, with work in ${firstNames(names, 3)}` : '';
  const details = [
    ...(repositories.length > 0 && !finding.gone
      ? [`It holds ${counted(repositories.length, 'git checkout')}${work}.`]
      : []),
    ...(registered > 0 ? [`Deregister ${counted(registered, 'worktree')} before removing anything.`] : []),
    ...(owned.length > 0 ? [`Part of it is there on purpose (${describeOwners(finding)}).`] : []),
    ...blockerLines(finding),
  ];
  return [...openingLines(finding, view), ...details.map((line) => `  ${printable(line)}`)];
}

function openingLines(finding: Finding, view: FindingView): string[] {
  const { confidence, evidence } = finding;
  return [
    headline(finding, view),
    ...(evidence.length > 0 ? [view.style.dim(printable(`  ${confidence} confidence: ${evidence.join('; ')}`))] : []),
    ...heldLines(finding),
  ];
}

/** The names say more of a small folder than its size does. */
function heldLines({ hostPath, files, firstFiles = [], repositories }: Finding): string[] {
  if (files === 0 || files > SMALL_FINDING || repositories.length > 0 || firstFiles[0] === hostPath) return [];
  const names = firstFiles.map((file) => hostSegmentsBelow(hostPath, file)?.join('\\') ?? '');
  return names.length > 0 ? [printable(`  It holds ${firstNames(names, names.length, files)}.`)] : [];
}

function describeOwners({ owned = [] }: Finding): string {
  return owned.map(({ name, owner }) => `${name} is ${owner}'s`).join(', ');
}

function routeTo(finding: Finding, repository: Repository): string[] {
  return hostSegmentsBelow(finding.hostPath, repository.hostPath) ?? [];
}

function repositoryLines(
  finding: Finding,
  repository: Repository,
  isLast: boolean,
  { style, now }: FindingView,
): string[] {
  const name = routeTo(finding, repository).join('\\') || '.';
  const risks = printable(describeRisks(repository.riskCounts, repository.riskNames));
  const details = [describeFacts(repository, now), risks && style.yellow(risks)].filter(Boolean);
  return [
    `  ${isLast ? '└─' : '├─'} ${style.bold(printable(name))}  ${printable(describeState(repository))}`,
    ...details.map((detail) => `  ${isLast ? ' ' : '│'}    ${detail}`),
  ];
}

/** It offers only commands that would be accepted. */
export function adviceLines(finding: Finding, view: FindingView): string[] {
  const { blockers, repositories, owned = [] } = finding;
  const registered = repositories.filter(({ state }) => needsDeregistering(state)).length;
  const deregister = `Deregister ${registered === 1 ? 'it' : 'them'} before removing anything`;
  const isWorthOpening = !view.isInside && !finding.isTracked && finding.files > 1;
  const look = isWorthOpening ? commandLine('scan', pathArgument(finding), ...view.scopeArguments) : undefined;

  if (finding.owner) return [`It is ${finding.owner}'s, and there on purpose.`];
  if (blockers.length > 0 || owned.length > 0) {
    const owners = describeOwners(finding);
    return [
      ...blockerLines(finding),
      ...(owners ? [`Part of it is there on purpose (${owners}), so clean its other parts by name.`] : []),
      ...(registered > 0 ? [`It also holds ${counted(registered, 'registered worktree')}. ${deregister}.`] : []),
      ...(look ? [`To see its parts: ${look}`] : []),
    ].map(printable);
  }
  const commands = suggestions(finding, registered > 0, view);
  if (commands.length === 0) return ['Its name cannot be pasted into a shell: take its path from --json.'];
  const needsLook = finding.confidence === 'low' || finding.action === 'review';
  const lead = leadOf(finding, registered > 0 ? deregister : undefined, needsLook, view);
  return [
    `${lead}:`,
    ...formatTable(commands).map((line) => `  ${printable(line)}`),
    ...(look && needsLook ? [printable(`To see its parts: ${look}`)] : []),
  ];
}

function leadOf(
  { gone, kind }: Finding,
  deregister: string | undefined,
  needsLook: boolean,
  { isInside }: FindingView,
): string {
  if (gone) return 'Git keeps its branch checked out until it is deregistered';
  if (deregister)
    return isInside && kind !== 'worktree' ? 'Deregister its worktrees before removing anything' : deregister;
  if (needsLook) return isInside ? 'If all of it is litter' : 'Look inside first. If it is litter';
  return isInside ? 'To move all of it' : 'Next';
}

function blockerLines({ blockers, isTracked }: Finding): string[] {
  if (blockers.length === 0) return [];
  if (isTracked) return blockers.map(({ reason, wayForward }) => `It is never moved, since ${reason}: ${wayForward}.`);
  const hidden = blockers.length - MAX_BLOCKERS_SHOWN;
  return [
    'It cannot be moved as it is:',
    ...blockers
      .slice(0, MAX_BLOCKERS_SHOWN)
      .flatMap(({ reason, wayForward }) => [`  ${reason}`, `    → ${wayForward}`]),
    ...(hidden > 0 ? [`  ${andMore(hidden)}, which --json lists`] : []),
  ];
}

function suggestions(
  finding: Finding,
  holdsRegistered: boolean,
  { scopeArguments, canRescue }: FindingView,
): string[][] {
  const { hostPath, intendedPath, repositories, gone } = finding;
  const suggest = (verb: string, effect: string): string[][] => {
    const line = commandLine(verb, pathArgument(finding), ...scopeArguments);
    return line ? [[line, `  ${effect}`]] : [];
  };
  if (gone) return suggest('clean', 'deregister that one entry');
  const clean = suggest('clean', holdsRegistered ? 'deregister and quarantine it' : 'quarantine it');
  if (!intendedPath || finding.leftover || canRescue?.(hostPath, intendedPath) === false) return clean;

  const [only] = repositories.length === 1 ? repositories.filter(({ state }) => state === 'registered') : [];
  if (!only) return [...suggest('rescue', `move what it holds to ${intendedPath}`), ...clean];
  const destination = pathBelow(intendedPath, ...routeTo(finding, only));
  if (canRescue?.(only.hostPath, destination) === false) return clean;
  return [...suggest('rescue', `move it to ${destination}, still registered`), ...clean];
}
