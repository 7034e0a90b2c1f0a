import { expect, test } from 'vitest';
import { layOutMachine } from '../../scripts/differential/machine.ts';
import { localContext } from '../../src/guard/local-context.ts';
import { judge } from '../../src/guard/verdict.ts';
import { DEFAULT_CONFIG } from '../../src/config/load.ts';
import { RULE_NAMES } from '../../src/guard/catalogue.ts';
import { readCorpus } from '../../src/trace/records/corpus.ts';
import { diskReader } from '../../src/host/file-system.ts';
import { FLAGS, SHELLS } from '../../src/shell/model.ts';
import { temporaryFolder } from '../support/sandbox.ts';

const commandsIn = (shell) => readCorpus(`test/corpus/${shell}.jsonl`, diskReader).map(({ text }) => text);

function verdictsIn(shell) {
  const rules = Object.fromEntries(RULE_NAMES.map((rule) => [rule, 'deny']));
  const environment = { ...layOutMachine(temporaryFolder()), platform: process.platform };
  const context = localContext(environment, { ...DEFAULT_CONFIG, rules });
  return commandsIn(shell).map((command) => judge({ shell, command }, context));
}

test.each(SHELLS)('the %s corpus holds at least 300 different commands', (shell) => {
  expect(new Set(commandsIn(shell)).size).toBeGreaterThanOrEqual(300);
});

// A rule that refuses nothing in the corpus could be deleted, and the differential would pass.
test.each(SHELLS)('every rule refuses some readable command in the %s corpus', (shell) => {
  const findings = verdictsIn(shell).flatMap(({ findings, flags }) => (flags.length === 0 ? findings : []));
  expect(new Set(findings.filter(({ level }) => level === 'deny').map(({ rule }) => rule))).toEqual(
    new Set(RULE_NAMES),
  );
});

test('the PowerShell corpus sets every flag', () => {
  expect(new Set(verdictsIn('powershell').flatMap(({ flags }) => flags))).toEqual(new Set(FLAGS));
});
