import { parseCorpusLine } from './corpus.ts';
import { causeOf } from '../../host/errors.ts';
import { readLines } from '../../host/lines.ts';
import type { RecordedCall, SkippedLine, SkipReason, Source, SourceReader } from '../../agents/recorded-call.ts';
import { readHistory } from './history.ts';
import type { Sources } from './sources.ts';
import { readTranscript } from '../../agents/claude/transcript.ts';

/** How much was read, and what was not. */
export interface Coverage {
  files: Record<Source['format'], number>;
  calls: number;
  /** Calls that an earlier transcript had already recorded. They are not among `calls`. */
  repeatedCalls: number;
  skippedLines: Record<SkipReason, number>;
  /** The first few of the skipped lines. */
  skippedSamples: (SkippedLine & { file: string })[];
  unreadable: Sources['unreadable'];
}

const MAX_SKIPPED_SAMPLES = 5;

const READERS: Record<Source['format'], SourceReader> = {
  transcript: readTranscript,
  history: readHistory,
  corpus: streamCorpus,
};

/** Hands each call to `visit` once, file by file and in order. No file's contents can make it throw. */
export function readCalls(
  { found, unreadable }: Sources,
  visit: (call: RecordedCall, source: Source) => void,
): Coverage {
  const coverage: Coverage = {
    files: { transcript: 0, history: 0, corpus: 0 },
    calls: 0,
    repeatedCalls: 0,
    skippedLines: { 'too-long': 0, malformed: 0, 'unknown-shape': 0 },
    skippedSamples: [],
    unreadable: [...unreadable],
  };
  const seen = new Set<string>();

  function* entriesOf(source: Source): Generator<RecordedCall | SkippedLine> {
    try {
      yield* READERS[source.format](source);
      coverage.files[source.format]++;
    } catch (error) {
      coverage.unreadable.push({ path: source.path, reason: causeOf(error) });
    }
  }

  for (const source of found) {
    for (const entry of entriesOf(source)) {
      if ('reason' in entry) {
        coverage.skippedLines[entry.reason]++;
        if (coverage.skippedSamples.length < MAX_SKIPPED_SAMPLES)
          coverage.skippedSamples.push({ file: source.path, ...entry });
      } else if (entry.id && seen.has(entry.id)) coverage.repeatedCalls++;
      else {
        if (entry.id) seen.add(entry.id);
        coverage.calls++;
        visit(entry, source);
      }
    }
  }
  return coverage;
}

function* streamCorpus({ path, shell }: Source): Generator<RecordedCall | SkippedLine> {
  for (const { number: line, bytes } of readLines(path)) {
    try {
      const call = bytes && parseCorpusLine(bytes.toString());
      if (!bytes) yield { line, reason: 'too-long' };
      else if (call) yield { tool: call.tool ?? shell, text: call.text, line };
    } catch (error) {
      yield { line, reason: error instanceof SyntaxError ? 'malformed' : 'unknown-shape' };
    }
  }
}
