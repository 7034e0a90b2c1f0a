// The note at the start of a session. A model reads it too, so it states facts and gives no orders.
import { basename } from 'node:path';
import { andMore, counted } from '../collections/wording.ts';
import { printable } from '../paths/printable.ts';
import { actionFor, type Unreadable } from '../scan/finding.ts';
import type { TopLitter } from '../scan/project/top.ts';
import type { Survey, Surveyed } from '../scan/survey.ts';
import type { Checkout } from '../worktree/checkout.ts';
import { describeKind } from './finding-text.ts';
import { commandLine, pathArgument } from './suggest.ts';

const MAX_FINDINGS = 8;
const MAX_NAMES = 2;
const MAX_NAME_LENGTH = 100;

/** Undefined when there is nothing to say. */
export function sessionNote({ litter, unreadable }: Survey, ranOut: boolean, top?: TopLitter): string | undefined {
  const lines = [
    ...litter.flatMap(insideLines),
    ...litterLines(litter),
    ...unreadLines(unreadable),
    ...(ranOut ? ['drive-litter stopped at its one-second budget, so this is incomplete.'] : []),
  ];
  if (lines.length > 0) lines.push('The full report, which changes nothing: drive-litter scan');
  return [...lines, ...(top ? topLines(top) : [])].join('\n') || undefined;
}

/** A low-confidence folder that holds the session is taken to be deliberate, and never gets this far. */
function insideLines({ candidate, holdsCwd }: Surveyed): string[] {
  if (!holdsCwd) return [];
  return [
    `This session starts inside ${quoted(candidate.path)}, a ${shortened(describeKind(candidate))}. ` +
      'The files here are not the ones at the intended path, and work done here does not reach them.',
  ];
}

function topLines({ project, candidates }: TopLitter): string[] {
  const shown = candidates.slice(0, MAX_FINDINGS);
  const command = commandLine('scan', '--project', pathArgument(project));
  return [
    `drive-litter found ${counted(candidates.length, 'name')} at the top of the repository ${quoted(project.path)} that may be litter:`,
    ...shown.map((candidate) => `- ${quoted(basename(candidate.hostPath))}: ${shortened(describeKind(candidate))}.`),
    ...(candidates.length > shown.length ? [`- ${andMore(candidates.length - shown.length)}`] : []),
    ...(command ? [`A search of the whole repository, which changes nothing: ${command}`] : []),
  ];
}

function litterLines(litter: Surveyed[]): string[] {
  if (litter.length === 0) return [];
  const holdsWorktree = ({ checkouts }: Surveyed): number => Number(checkouts.some(isRegistered));
  const shown = litter.toSorted((left, right) => holdsWorktree(right) - holdsWorktree(left)).slice(0, MAX_FINDINGS);
  const needsLook = shown.some(({ candidate }) => candidate.confidence === 'low');
  return [
    `drive-litter found ${counted(litter.length, 'item')} that an unconverted path may have left at a drive root:`,
    ...shown.flatMap(findingLines),
    ...(litter.length > shown.length
      ? [`- ${andMore(litter.length - shown.length)}, which may hold worktrees too`]
      : []),
    "Such a folder can hold the only copy of someone's work, so deleting it by hand is unsafe.",
    ...(needsLook
      ? ['A folder that is there on purpose can be listed under "ignore" in the drive-litter config.']
      : []),
  ];
}

function findingLines({ candidate, tree, checkouts, holdsCwd }: Surveyed): string[] {
  const registered = checkouts.filter(isRegistered);
  const others = checkouts.filter((checkout) => !isRegistered(checkout) && actionFor([checkout]) === 'review');
  const isPartial = tree.stopped || tree.unreadable.length > 0;
  const size = `${isPartial ? 'at least ' : ''}${counted(tree.files, 'file')}`;
  const mayBeRefused =
    holdsCwd ||
    tree.unreadable.length + tree.ignored.length > 0 ||
    checkouts.some((checkout) => actionFor([checkout]) === 'review');
  const [purpose, verb] =
    mayBeRefused || candidate.owned ? ['What it holds', 'scan'] : ['A plan for a clean-up that can be undone', 'clean'];
  const command = commandLine(verb, pathArgument(candidate));
  const details = [
    registered.length > 0 &&
      `It holds ${listed(registered, 'registered git worktree')}, which must be deregistered before anything is removed.`,
    others.length > 0 && `It holds ${listed(others, 'git checkout')} for a person to review.`,
    isPartial && 'Not all of it was read, and the rest may hold a worktree.',
    candidate.owned &&
      `Part of it is there on purpose, for ${[...new Set(candidate.owned.map(({ owner }) => owner))].join(' and ')}.`,
    command && `${purpose}: ${command}`,
  ];
  return [
    `- ${quoted(candidate.path)}: ${shortened(describeKind(candidate))}, ${size}.`,
    ...details.flatMap((detail) => (detail ? `  ${detail}` : [])),
  ];
}

function isRegistered({ state }: Checkout): boolean {
  return state === 'registered' || state === 'locked';
}

/** Every drive is named. Only the folders on them are capped. */
function unreadLines(unreadable: Unreadable[]): string[] {
  if (unreadable.length === 0) return [];
  const drives = unreadable.filter(({ path }) => /^.:\\$/.test(path));
  const folders = unreadable.filter((entry) => !drives.includes(entry));
  const shown = [...drives, ...folders.slice(0, MAX_FINDINGS)];
  const pathsWith = (cause: string): string[] =>
    shown.flatMap(({ path, reason }) => (reason === cause ? quoted(path) : []));
  const causes = new Set(shown.map(({ reason }) => reason));
  return [
    'drive-litter could not read these, so they are not known to be clean:',
    ...[...causes].map((cause) => `- ${pathsWith(cause).join(', ')}: ${shortened(cause)}`),
    ...(unreadable.length > shown.length ? [`- ${andMore(unreadable.length - shown.length)}`] : []),
  ];
}

/** `3 git checkouts ("a", "b", …)`. */
function listed(checkouts: Checkout[], noun: string): string {
  const names = checkouts.slice(0, MAX_NAMES).map(({ path }) => quoted(path));
  return `${counted(checkouts.length, noun)} (${names.join(', ')}${checkouts.length > MAX_NAMES ? ', …' : ''})`;
}

/** A name from disk, which must not be able to end its own quotes. */
function quoted(name: string): string {
  return `"${shortened(name.replaceAll('"', '<U+0022>'))}"`;
}

function shortened(text: string): string {
  const letters = Array.from(printable(text));
  return letters.slice(0, MAX_NAME_LENGTH).join('') + (letters.length > MAX_NAME_LENGTH ? '…' : '');
}
