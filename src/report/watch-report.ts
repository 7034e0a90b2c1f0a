import { counted } from '../collections/wording.ts';
import { printable } from '../paths/printable.ts';
import { outlineOfWords } from '../trace/outline.ts';
import type { Write } from '../trace/watch/snapshot.ts';
import type { ChangedLitter, WatchResult } from '../trace/watch/watch.ts';
import { describeKind, type FindingView, findingLines } from './finding-text.ts';
import { findingDocument } from './scan-json.ts';

const LITTER_IN_TEXT = 10;
const WRITES_IN_TEXT = 5;
const WRITES_IN_JSON = 1000;

/** Empty after a clean run, which leaves the command's output as the only output. */
export function watchLines(result: WatchResult, isStrict: boolean, view: FindingView): string[] {
  if (result.status === 'not-windows') return ['drive-litter: this is not Windows, so no drive was watched.'];
  const { litter, newFolders, unwatched, exitCode } = result;
  const { style } = view;
  const notes = [
    ...newFolders
      .filter(({ path }) => !litter.some(({ candidate }) => candidate.path === path))
      .map(({ path, gone }) => `New root folder ${path}${gone ? ', gone again by the end' : ''}.`),
    ...unwatched.map(({ path, reason }) => `Could not watch ${path}: ${reason}.`),
  ].map((note) => style.yellow(printable(note)));
  if (litter.length + notes.length === 0) return [];

  const hidden = litter.length - LITTER_IN_TEXT;
  return [
    '',
    ...litter.slice(0, LITTER_IN_TEXT).flatMap((changed) => [...changedLines(changed, view), '']),
    ...(hidden > 0 ? [`And litter in ${counted(hidden, 'more place')}, which --json-file would list.`] : []),
    ...notes,
    `drive-litter: ${verdict(result, isStrict)}. The command exited with ${exitCode}.`,
    ...(litter.length > 0 ? ['If it was this run that wrote there, check its results before trusting them.'] : []),
  ];
}

function verdict({ litter, newFolders, unwatched }: WatchResult, isStrict: boolean): string {
  if (litter.length > 0) return `litter in ${counted(litter.length, 'place')}`;
  if (isStrict && newFolders.length > 0)
    return `${counted(newFolders.length, 'new root folder')}, which --strict forbids`;
  return unwatched.length > 0 ? 'no litter seen, but the watch was incomplete' : 'no known kind of litter';
}

function changedLines(
  { candidate, change, writes, gone, finding, isInProject }: ChangedLitter,
  view: FindingView,
): string[] {
  const [headline = '', ...details] = finding
    ? findingLines(finding, isInProject ? view : { ...view, scopeArguments: [] })
    : [`${view.style.red.bold(printable(candidate.path))}  ${printable(describeKind(candidate))}`];
  const history = change === 'created' ? 'Created during the run' : 'Already there, and written to during the run';
  const hidden = writes.length - WRITES_IN_TEXT;
  return [
    headline,
    `  ${history}${gone ? ', and gone by the end' : ''}${writes.length > 0 ? ':' : '.'}`,
    ...writes.slice(0, WRITES_IN_TEXT).map(writeLine),
    ...(hidden > 0 ? [`    and ${counted(hidden, 'more path')}`] : []),
    ...details,
  ];
}

function writeLine({ path, change }: Write): string {
  return `    ${change.padEnd(7)}  ${printable(path)}`;
}

export function watchDocument(result: WatchResult, command: readonly string[]): object {
  const { status, exitCode, signal, litter, newFolders, skipped, unwatched } = result;
  return {
    status,
    command: outlineOfWords(command),
    exitCode,
    signal,
    litter: litter.map(changedDocument),
    newFolders,
    skipped,
    unwatched,
  };
}

function changedDocument({ candidate, change, writes, gone, finding }: ChangedLitter): object {
  const { path, hostPath, kind, intendedPath } = candidate;
  return {
    path,
    hostPath,
    kind,
    intendedPath,
    change,
    gone,
    writeCount: writes.length,
    writes: writes.slice(0, WRITES_IN_JSON),
    finding: finding ? findingDocument(finding) : null,
  };
}
