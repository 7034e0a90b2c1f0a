// npm run differential -- BASE-REF fails if the working tree lets through anything that BASE-REF refuses.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Question } from '../../src/trace/diff/compare.ts';
import { questionsIn } from '../../src/trace/diff/questions.ts';
import { isLost } from '../../src/trace/diff/tally.ts';
import { UserError } from '../../src/host/errors.ts';
import { diskReader } from '../../src/host/file-system.ts';
import { printable } from '../../src/paths/printable.ts';
import { describeDifferential } from '../../src/report/differential-text.ts';
import { counted } from '../../src/collections/wording.ts';
import { buildBaseTree } from './base-tree.ts';
import { compareTrees, type Trees } from './cells.ts';
import { DROPPED_LIST, excuses, readDropped } from './dropped.ts';
import { layOutMachine } from './machine.ts';

const CORPUS_FILES = [
  ['bash.jsonl', 'bash'],
  ['powershell.jsonl', 'powershell'],
  ['other-tools.jsonl', 'bash'],
] as const;

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'drive-litter-differential-')));
try {
  process.exitCode = (await keepsEveryRefusal(process.argv.slice(2))) ? 0 : 1;
} catch (error) {
  console.error(
    error instanceof UserError ? [error.message, error.hint ?? []].flat().map(printable).join('\n') : error,
  );
  process.exitCode = 2;
} finally {
  rmSync(folder, { recursive: true });
}

async function keepsEveryRefusal([ref, ...extra]: string[]): Promise<boolean> {
  if (!ref || extra.length > 0) throw new UserError('Usage: npm run differential -- BASE-REF');
  const dropped = readDropped();
  const trees = { base: join(folder, 'base'), branch: resolve('.') };
  buildBaseTree(ref, trees.base);
  const cells = await compareTrees(trees, corpusOf(trees), layOutMachine(folder));
  console.log([...describeDifferential(cells), ''].join('\n'));

  const lost = cells.filter(isLost);
  for (const entry of dropped) {
    const note = lost.some((cell) => excuses(entry, cell)) ? entry.reason : 'not lost against this base';
    console.log(printable(`Dropped on purpose: ${entry.rule} on ${JSON.stringify(entry.command)}: ${note}`));
  }
  const unexcused = lost.filter((cell) => !dropped.some((entry) => excuses(entry, cell)));
  if (unexcused.length === 0) console.log('No refusal was lost without a reason.');
  else
    console.log(
      `${counted(unexcused.length, 'cell')} lost. Restore each refusal, or give a reason in ${DROPPED_LIST}.`,
    );
  return unexcused.length === 0;
}

/** The base's corpus counts too, so that deleting a command cannot hide its loss. */
function corpusOf(trees: Trees): Question[] {
  const questionsOf = (tree: string): Question[] =>
    CORPUS_FILES.flatMap(([file, shell]) => questionsIn(join(tree, 'test', 'corpus', file), [shell], diskReader));
  const keyOf = ({ tool, text }: Question): string => `${tool} ${text}`;
  const current = questionsOf(trees.branch);
  const kept = new Set(current.map(keyOf));
  const deleted = questionsOf(trees.base).filter((question) => !kept.has(keyOf(question)));
  return [...current, ...deleted.map((question) => ({ ...question, place: `the base's ${question.place}` }))];
}
