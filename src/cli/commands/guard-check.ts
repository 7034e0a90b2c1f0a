import { localContext } from '../../guard/local-context.ts';
import { judge } from '../../guard/verdict.ts';
import { UserError } from '../../host/errors.ts';
import { diskReader } from '../../host/file-system.ts';
import { mayBeConverted, withoutGitBashFolder } from '../../host/git-bash.ts';
import { decodeText } from '../../host/text-file.ts';
import { judgedLines, verdictLines } from '../../report/guard-text.ts';
import { MAX_TEXT_BYTES } from '../../shell/budget.ts';
import { SHELLS } from '../../shell/model.ts';
import { quoteForAnyShell } from '../../shell/paste-quote.ts';
import { defineCommand, EXIT } from '../command.ts';
import { loadCommandConfig } from '../scope.ts';
import { JSON_OPTION } from '../shared-options.ts';

const HOW_TO_CALL = "Quote it after --, as in: guard check -- 'git status'. Or pass - to read standard input.";

const MAY_BE_CONVERTED = 'Git Bash may have converted a path in this text. To be sure, pipe it to: guard check -';

const OPTIONS = {
  shell: { choices: SHELLS, default: 'bash', describe: 'The shell that it is for' },
  ...JSON_OPTION,
} as const;

export const guardCheckCommand = defineCommand({
  usage: 'check',
  summary: 'Judge one command without running it; - reads it from standard input',
  options: (cli) => cli.strict(false).strictOptions().options(OPTIONS),
  examples: [
    ["guard check -- 'ls 2>nul'", 'Say what is wrong, and what the hook would do'],
    ['guard check --shell powershell -', 'Judge PowerShell from standard input'],
  ],
  takesCommand: { options: OPTIONS, isWhole: (word) => /\s/.test(word) },
  async run({ shell, json, _: verbs, '--': afterDashes = [] }, context) {
    const { terminal } = context;
    const config = await loadCommandConfig(context);
    const words = [...verbs.slice(2), ...(afterDashes as string[])]
      .map(String)
      .map((word) => (context.platform === 'win32' ? withoutGitBashFolder(diskReader, word) : word));
    const command = await commandFrom(words);
    if (words.some((word) => mayBeConverted(context.env, word))) terminal.printError([MAY_BE_CONVERTED]);
    const verdict = judge({ shell, command }, localContext(context, config));
    if (json) terminal.printJson({ command, ...verdict });
    else terminal.print([...judgedLines(command, terminal.style), ...verdictLines(verdict, terminal.style)]);
    return verdict.decision === 'deny' ? EXIT.found : EXIT.ok;
  },
});

async function commandFrom(words: string[]): Promise<string> {
  if (words.length === 0) throw new UserError('guard check needs a command', HOW_TO_CALL);
  if (words.length > 1) return words.map(requoted).join(' ');
  return words[0] === '-' ? readStandardInput() : (words[0] ?? '');
}

/** The user's own shell has taken the quotes off a word that holds spaces. */
function requoted(word: string): string {
  const quoted = /\s|^$/.test(word) ? quoteForAnyShell(word) : word;
  if (quoted === undefined) throw new UserError('guard check cannot tell how these words were quoted', HOW_TO_CALL);
  return quoted;
}

/** It stops once the text is sure to be over the budget, even if it is UTF-16. */
async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > 5 * MAX_TEXT_BYTES) break;
  }
  return decodeText(Buffer.concat(chunks));
}
