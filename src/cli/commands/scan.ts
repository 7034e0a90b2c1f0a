import { scanDocument } from '../../report/scan-json.ts';
import { scanLines } from '../../report/scan-text.ts';
import { scan } from '../../scan/scan.ts';
import { defineCommand, EXIT } from '../command.ts';
import { openScope, SCOPE_OPTIONS, scopeArguments } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

const EXIT_CODES = { clean: EXIT.ok, 'not-windows': EXIT.ok, litter: EXIT.found, incomplete: EXIT.incomplete } as const;

export const scanCommand = defineCommand({
  usage: ['scan', '$0'],
  summary: 'Report litter and what it holds; changes nothing',
  options: (cli) => cli.options({ ...SCOPE_OPTIONS, ...JSON_OPTION }),
  examples: [
    ['scan', 'Scan the root of every drive'],
    ['scan --drives C,D --json', 'Scan two drives, for a script'],
    ['scan --since 2h', 'What a recent run left behind'],
    ['scan --project .', 'Find mangled names inside this project'],
  ],
  async run(options, context) {
    const { terminal } = context;
    const { scanner, scope, withProgress } = await openScope(options, context);
    const result = await withProgress(() => scan(scanner, scope));
    if (options.json) terminal.printJson(scanDocument(result));
    else
      terminal.print(
        scanLines(result, scope, { style: terminal.style, now: Date.now(), scopeArguments: scopeArguments(scope) }),
      );
    return EXIT_CODES[result.status];
  },
});
