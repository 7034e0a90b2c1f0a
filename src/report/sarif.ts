import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CATALOGUE } from '../guard/catalogue.ts';
import type { LintReport } from '../guard/lint/lint.ts';
import { hostSegmentsBelow } from '../paths/drive-map.ts';
import { asJson } from './terminal.ts';

const WHY = {
  litter: 'On Windows such a command fails, or reads and writes another place than the one that was meant.',
  policy: "The project's or the user's config has turned this rule on as a policy.",
};

/** A SARIF 2.1.0 log. Its schema allows no `schemaVersion`, so this is not printed as our own JSON is. */
export function sarifLog({ findings }: LintReport, cwd: string, repository = cwd): string {
  const summaries = {
    ...CATALOGUE,
    'budget-exhausted': { summary: 'A script too long or too deeply nested to check', kind: undefined },
  };
  const rules = Object.entries(summaries).map(([id, { summary, kind }]) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary}. ${kind ? WHY[kind] : 'Nothing in it was judged.'}` },
    help: {
      text: kind
        ? `Follow the finding's message, or keep the line with the comment: # drive-litter-ignore ${id}`
        : 'Split the script.',
    },
  }));
  const results = findings.map(({ rule, level, message, file, line, column }) => {
    // GitHub looks for a file from the repository's root, wherever the tool ran.
    const hostPath = resolve(cwd, file);
    const fromRoot = hostSegmentsBelow(repository, hostPath)?.map(encodeURIComponent).join('/');
    const artifactLocation = { uri: fromRoot ?? pathToFileURL(hostPath).href };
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
