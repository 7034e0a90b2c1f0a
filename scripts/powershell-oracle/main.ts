// tsx scripts/powershell-oracle/main.ts PWSH compares our scanner with PowerShell's own parser, which only parses.
import { blankDisk } from '../../src/guard/context.ts';
import { judge } from '../../src/guard/verdict.ts';
import { DEFAULT_CONFIG } from '../../src/config/load.ts';
import { formatTable } from '../../src/report/format.ts';
import { quoteForAnyShell } from '../../src/shell/paste-quote.ts';
import { AGREEMENTS, type Agreement, compareWithOracle } from './agreement.ts';
import { type OracleReading, parseWithPowerShell } from './oracle.ts';
import { awkwardNames, corpusCommands, mutations, shippedScripts } from './samples.ts';

const MUTATIONS = 10_000;
const NAMES = 3000;

/** The largest share of a sample's commands that may have each result. */
type Limits = Partial<Record<Agreement, number>>;

const pwsh = process.argv[2] ?? '';
if (!pwsh) throw new Error('Give the path of the pwsh that .ci/conda-program installs');

const failures: string[] = [];
const corpus = corpusCommands();
const scripts = shippedScripts(pwsh);
const written = parseWithPowerShell(pwsh, corpus);
const mutated = parseWithPowerShell(pwsh, mutations(corpus, MUTATIONS));
const broken = [...written, ...mutated].filter((reading) => !parses(reading));

const rows = [
  checkScanner("PowerShell's scripts", parseWithPowerShell(pwsh, scripts), { missed: 0, inexact: 0, flagged: 0.02 }),
  checkScanner('corpus', written.filter(parses), { missed: 0, inexact: 0 }),
  checkScanner('mutations', mutated.filter(parses), { missed: 0 }),
  // PowerShell runs none of these. What it finds in them is only how its parser recovers.
  checkScanner('either, with syntax errors', broken, { missed: 0.001 }),
];
console.log(formatTable([['', 'texts', 'lines', 'commands', ...AGREEMENTS], ...rows]).join('\n'));
checkDefaultRules();
checkQuoting();

for (const failure of failures.slice(0, 50)) console.error(failure);
process.exitCode = failures.length > 0 ? 1 : 0;

function parses({ isValid }: OracleReading): boolean {
  return isValid;
}

/** Returns a row of the table. */
function checkScanner(name: string, readings: OracleReading[], limits: Limits): string[] {
  const comparisons = readings.flatMap(compareWithOracle);
  if (comparisons.length === 0) failures.push(`${name}: PowerShell found no commands`);
  const counts = AGREEMENTS.map((result) => {
    const matching = comparisons.filter(({ agreement }) => agreement === result);
    if (matching.length > (limits[result] ?? 1) * comparisons.length) {
      failures.push(...matching.map(({ excerpt }) => `${name}: ${result}: ${JSON.stringify(excerpt)}`));
    }
    return matching.length;
  });
  const lines = readings.reduce((total, { source }) => total + source.trimEnd().split('\n').length, 0);
  return [name, ...[readings.length, lines, comparisons.length, ...counts].map(String)];
}

/** None of PowerShell's own scripts litters, so any refusal is a wrong one. */
function checkDefaultRules(): void {
  const context = { config: DEFAULT_CONFIG, env: {}, windows: true, cwd: 'C:\\work', disk: blankDisk() };
  const findings = scripts.flatMap((command) => judge({ shell: 'powershell', command }, context).findings);
  const refusals = findings.filter(({ level }) => level === 'deny');
  console.log(
    `Default rules on those scripts: ${refusals.length} refusals, ${findings.length - refusals.length} warnings`,
  );
  failures.push(...refusals.map(({ rule, message }) => `wrong refusal: ${rule}: ${message}`));
}

function checkQuoting(): void {
  const names = awkwardNames(NAMES).filter((name) => quoteForAnyShell(name) !== undefined);
  const readings = parseWithPowerShell(
    pwsh,
    names.map((name) => `drive-litter ${quoteForAnyShell(name)}`),
  );
  const misread = readings.filter(({ isValid, commands }, index) => {
    const [, argument, extra] = commands[0]?.words ?? [];
    // A native program gets a number as it was typed.
    const received = argument?.value ?? /^\d[\w.+-]*$/.exec(argument?.text ?? '')?.[0];
    return !isValid || commands.length > 1 || extra || received !== names[index];
  });
  console.log(
    `Quoted names that read back as the same one argument: ${names.length - misread.length} of ${names.length}`,
  );
  failures.push(...misread.map(({ source }) => `quoting: PowerShell misreads ${source}`));
}
