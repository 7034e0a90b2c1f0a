import {
  type CallOrSkip,
  parseFields,
  type RecordedCall,
  type SkippedLine,
  type SkipReason,
} from '../../agents/recorded-call.ts';
import { hashOf } from '../../collections/hash.ts';
import { causeOf } from '../../host/errors.ts';
import { readLines } from '../../host/lines.ts';
import { streamCorpus } from './corpus.ts';
import type { RecordFile, RecordFiles } from './files.ts';
import { readHistory } from './history.ts';

/** How much was read, and what was not. */
export interface Coverage extends Pick<RecordFiles, 'unreadable' | 'unsupported'> {
  files: Record<Exclude<RecordFile['format'], 'unknown'>, number>;
  /** The transcripts among them, for each agent that has any. */
  agents: { name: string; title: string; transcripts: number }[];
  calls: number;
  /** Those of `calls` that never ran. */
  refusedCalls: number;
  /** Calls that an earlier transcript had already recorded. They are not among `calls`. */
  repeatedCalls: number;
  /** Files of an unknown shape. Their lines are among `skippedLines`. */
  skippedFiles: string[];
  skippedLines: Record<SkipReason, number>;
  /** The first few of the skipped lines. */
  skippedSamples: (SkippedLine & { file: string })[];
}

export type OnProgress = (done: { file: number; files: number; calls: number }) => void;

const MAX_SKIPPED_SAMPLES = 5;
const CALLS_PER_UPDATE = 200;

/** Hands each call to `visit` once, file by file and in order. No file's contents can make it throw. */
export function readCalls(
  { found, unreadable, unsupported }: Omit<RecordFiles, 'searched'>,
  visit: (call: RecordedCall, file: RecordFile) => void,
  onProgress?: OnProgress,
): Coverage {
  const coverage: Coverage = {
    files: { transcript: 0, history: 0, corpus: 0 },
    agents: [],
    calls: 0,
    refusedCalls: 0,
    repeatedCalls: 0,
    skippedFiles: [],
    skippedLines: { 'too-long': 0, malformed: 0, 'unknown-shape': 0, indirect: 0 },
    skippedSamples: [],
    unreadable: [...unreadable],
    unsupported,
  };
  const seen = new Set<string>();

  function* countedEntries(file: RecordFile): Generator<CallOrSkip> {
    try {
      yield* entriesOf(file);
      countFile(coverage, file);
    } catch (error) {
      coverage.unreadable.push({ path: file.path, reason: causeOf(error) });
    }
  }

  for (const [index, file] of found.entries()) {
    const update = (): void => onProgress?.({ file: index + 1, files: found.length, calls: coverage.calls });
    update();
    for (const entry of countedEntries(file)) {
      if ('reason' in entry) {
        coverage.skippedLines[entry.reason]++;
        const isSample = file.format !== 'unknown' && coverage.skippedSamples.length < MAX_SKIPPED_SAMPLES;
        if (isSample) coverage.skippedSamples.push({ file: file.path, ...entry });
        continue;
      }
      // One patch writes several files under one id, and a local model may number its calls afresh in each session.
      const key = entry.id && `${entry.id} ${hashOf(entry.text)}`;
      if (key && seen.has(key)) coverage.repeatedCalls++;
      else {
        if (key) seen.add(key);
        if (++coverage.calls % CALLS_PER_UPDATE === 0) update();
        if (entry.isRefused) coverage.refusedCalls++;
        visit(entry, file);
      }
    }
  }
  return coverage;
}

function entriesOf(file: RecordFile): Iterable<CallOrSkip> {
  switch (file.format) {
    case 'transcript':
      return file.agent.read(file.path, file.assumesWindows);
    case 'history':
      return readHistory(file.path, file.shell);
    case 'corpus':
      return streamCorpus(file.path, file.shell);
    case 'unknown':
      return everyLineSkipped(file.path);
  }
}

function* everyLineSkipped(path: string): Generator<SkippedLine> {
  for (const { number: line, bytes } of readLines(path)) {
    const text = bytes?.toString().trim();
    if (text === undefined) yield { line, reason: 'too-long' };
    else if (text) yield { line, reason: text.startsWith('{"') && !parseFields(text) ? 'malformed' : 'unknown-shape' };
  }
}

function countFile({ files, agents, skippedFiles }: Coverage, file: RecordFile): void {
  if (file.format === 'unknown') skippedFiles.push(file.path);
  else files[file.format]++;
  if (file.format !== 'transcript') return;
  const { name, title } = file.agent;
  const counted = agents.find((agent) => agent.name === name);
  if (counted) counted.transcripts++;
  else agents.push({ name, title, transcripts: 1 });
}
