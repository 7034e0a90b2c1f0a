import { basename } from 'node:path';
import { readCorpus } from '../records/corpus.ts';
import { UserError } from '../../host/errors.ts';
import type { FileReader } from '../../host/file-system.ts';
import { SHELL_TOOLS } from '../../agents/claude/tools.ts';
import type { Shell } from '../../shell/model.ts';
import type { Question } from './compare.ts';

/** A line that names no tool is asked once for each of `shells`. */
export function questionsIn(corpus: string, shells: readonly Shell[], files: FileReader): Question[] {
  const defaultTools = [...new Set(shells)].map((shell) => SHELL_TOOLS[shell]);
  const questions = readCorpus(corpus, files).flatMap(({ tool: named, text, line }) =>
    (named ? [named] : defaultTools).map((tool) => ({ tool, text, group: tool, place: `${basename(corpus)}:${line}` })),
  );
  if (questions.length === 0) throw new UserError(`The corpus ${corpus} holds no commands, so it would prove nothing`);
  return questions;
}
