import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { causeOf, UserError } from '../../src/host/errors.ts';
import { parseJsonc } from '../../src/json/jsonc.ts';
import { decodeText } from '../../src/host/text-file.ts';
import type { CorpusCell } from './cells.ts';

export const DROPPED_LIST = '.ci/dropped-refusals.jsonc';

const filled = v.pipe(v.string(), v.regex(/\S/, 'it is blank'));
const entry = v.strictObject(
  { tool: filled, command: filled, rule: filled, reason: filled },
  'each entry has a tool, a command, a rule and a reason',
);

/** A refusal that was given up on purpose. For a file tool, `command` is the path. */
export type Dropped = v.InferOutput<typeof entry>;

export function readDropped(): Dropped[] {
  try {
    return v.parse(v.array(entry), parseJsonc(decodeText(readFileSync(DROPPED_LIST))));
  } catch (error) {
    throw new UserError(`Cannot use ${DROPPED_LIST}: ${causeOf(error)}`);
  }
}

/** An entry excuses its own rule and the hook, and only for allowing the call: never for a crash. */
export function excuses({ tool, command, rule }: Dropped, cell: CorpusCell): boolean {
  return cell.tool === tool && cell.text === command && (cell.rule ?? rule) === rule && cell.branch === 'allowed';
}
