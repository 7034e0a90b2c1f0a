import { CATALOGUE } from '../guard/catalogue.ts';
import type { LintReport } from '../guard/lint/lint.ts';
import { asJson } from './terminal.ts';

/** A SARIF 2.1.0 log. Its schema allows no `schemaVersion`, so this is not printed as our own JSON is. */
export function sarifLog({ findings }: LintReport): string {
  const summaries = {
    ...CATALOGUE,
    'budget-exhausted': { summary: 'A script too long or too deeply nested to check' },
  };
  const rules = Object.entries(summaries).map(([id, { summary }]) => ({ id, shortDescription: { text: summary } }));
  const results = findings.map(({ rule, level, message, file, line, column }) => {
    const artifactLocation = { uri: file.split('/').map(encodeURIComponent).join('/') };
    return {
      ruleId: rule,
      level: level === 'deny' ? 'error' : 'warning',
      message: { text: message },
      locations: [{ physicalLocation: { artifactLocation, region: { startLine: line, startColumn: column } } }],
    };
  });
  const run = { tool: { driver: { name: 'drive-litter', rules } }, columnKind: 'utf16CodeUnits', results };
  return asJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] });
}
