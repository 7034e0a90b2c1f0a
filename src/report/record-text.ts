// What blame and guard measure both say of recorded calls: how many were read, and a part of one.
import type { SkipReason } from '../agents/recorded-call.ts';
import { counted } from '../collections/wording.ts';
import { cleanScript } from '../guard/analysis.ts';
import { pathUses } from '../guard/paths/uses.ts';
import type { Shell } from '../shell/model.ts';
import type { BlameSubject } from '../trace/blame/subjects.ts';
import type { Suspect } from '../trace/blame/suspects.ts';
import { outlineOf, pathIn, type Quotation } from '../trace/outline.ts';
import type { Coverage, OnProgress } from '../trace/records/read.ts';
import { printable } from '../paths/printable.ts';
import { describeUnreadable } from './format.ts';
import type { Style } from './terminal.ts';

const SKIP_REASONS: Record<SkipReason, string> = {
  malformed: 'cut short or damaged',
  'unknown-shape': 'of an unknown shape',
  'too-long': 'over 8 MiB',
  indirect: 'whose command was computed by a script or typed into a running program',
};

const MAX_PATHS_SHOWN = 10;

/** How much of the transcripts and history was read, and what was not. */
export function coverageLines(coverage: Coverage, style: Style): string[] {
  const { files, agents, calls, repeatedCalls, skippedFiles, skippedLines, skippedSamples, unreadable } = coverage;
  const byAgent = agents.map(({ title, transcripts }) => `${transcripts} of ${title}`).join(', ');
  const sources = [
    files.transcript && `${counted(files.transcript, 'transcript')}${agents.length > 1 ? ` (${byAgent})` : ''}`,
    files.history && counted(files.history, 'history file'),
    files.corpus && counted(files.corpus, 'corpus', 'corpora'),
  ].filter(Boolean);
  const repeats = repeatedCalls > 0 ? `, leaving out ${counted(repeatedCalls, 'repeat')}` : '';
  const hidden = unreadable.length - MAX_PATHS_SHOWN;
  const gaps = [
    ...(skippedFiles.length > 0 ? [`Skipped ${counted(skippedFiles.length, 'file')} of an unknown shape:`] : []),
    ...skippedFiles.slice(0, MAX_PATHS_SHOWN).map((path) => `  ${path}`),
    ...Object.entries(skippedLines).flatMap(([reason, count]) =>
      count > 0 ? `Skipped ${counted(count, 'line')} ${SKIP_REASONS[reason as SkipReason]}.` : [],
    ),
    ...skippedSamples.map(({ file, line, reason }) => `  ${file}:${line}  ${SKIP_REASONS[reason]}`),
    ...unreadable.slice(0, MAX_PATHS_SHOWN).map(describeUnreadable),
    ...(hidden > 0 ? [`Could not read ${counted(hidden, 'more path')}, which --json lists.`] : []),
    ...coverage.unsupported.map(
      ({ agent, path, reason }) => `${agent}'s transcripts are not read: ${reason}, ${path}.`,
    ),
  ];
  return [
    ...(sources.length > 0 ? [`Read ${counted(calls, 'call')} from ${sources.join(' and ')}${repeats}.`] : []),
    ...gaps.map((gap) => style.yellow(printable(gap))),
  ];
}

export function readingProgress(say: (text: string) => void): OnProgress {
  return ({ file, files, calls }) => say(`Reading file ${file} of ${files}: ${counted(calls, 'call')} so far`);
}

export const OUTLINE_NOTE = 'Commands are shown in outline, since they may hold secrets. --full-commands shows them.';

/** What a report may show of a recorded call. With no `shell`, the text is the path of a written file. */
export function quote(shell: Shell | undefined, { text, offset }: Quotation, isFull: boolean): Quotation {
  const whole = { text: cleanScript(text), offset };
  return isFull || !shell ? whole : outlineOf(shell, whole, pathUses);
}

/** A path that is not on the disk is known only from the command, where more than a path may have been in that word. */
export function landingOf({ landsAt, exists }: Suspect, { finding }: BlameSubject, isFull: boolean): string {
  const known = exists || isFull ? landsAt.length : finding.path.length;
  return landsAt.slice(0, known) + pathIn(landsAt.slice(known));
}

const LINE_LENGTH = 160;
const JSON_TEXT_LENGTH = 4000;

/** At most `length` characters, chosen so that the part at `offset` is among them. */
export function excerpt({ text, offset }: Quotation, length = JSON_TEXT_LENGTH): string {
  const start = Math.max(0, Math.min(offset - Math.floor(length * 0.6), text.length - length));
  const end = start + length;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}

export function excerptLine(quotation: Quotation): string {
  return printable(
    excerpt(quotation, LINE_LENGTH)
      .replace(/\s*\n\s*/g, ' ↵ ')
      .replaceAll('\t', ' '),
  );
}
