import type { Command, Dialect, Reading } from '../shell/model.ts';
import { emptyReading, type ReadOptions, readCommands } from '../shell/read.ts';
import { homeIn } from '../shell/variables.ts';
import type { DiskFacts, GuardContext, ToolCall } from './context.ts';
import { gitCommand } from './git-command.ts';
import { fileToolUse, type PathUse, pathUses } from './paths/uses.ts';
import type { Analysis } from './rule.ts';

/** Text as Windows editors save it reads the same as clean text. */
export function cleanScript(text: string): string {
  return (text.startsWith('\ufeff') ? text.slice(1) : text).replaceAll('\r\n', '\n').replaceAll('\r', '\n');
}

/**
 * What a call would run and which paths it would use. Spans index the command after `cleanScript`.
 * With `onPart`, a long command is handed over a part at a time, and only the last is returned.
 */
export function analyse(
  call: ToolCall | { shell: Dialect; command: string },
  given: GuardContext,
  onPart?: (part: Analysis) => void,
): Analysis {
  const context = given.home ? given : { ...given, home: homeIn(given.env) };
  const { env, cwd, home, disk } = context;
  if ('filePath' in call) {
    return { ...emptyReading(), context, shell: undefined, paths: [fileToolUse(call.filePath, cwd)], gitCommands: [] };
  }
  const analysisOf = (reading: Reading): Analysis => {
    const { commands } = reading;
    const gitCommands = commands.flatMap((command) => gitCommand(command) ?? []);
    const isShellGuessed = 'isShellGuessed' in call && call.isShellGuessed === true && !commands.some(showsPowerShell);
    const startsIn = 'startsIn' in call ? call.startsIn : undefined;
    const paths = pathUses(commands).filter((use) => !namesHost(use, disk));
    return { ...reading, context, shell: call.shell, isShellGuessed, startsIn, paths, gitCommands };
  };
  const options: ReadOptions = {
    env,
    cwd,
    home,
    isOnWindows: context.windows,
    readScript(path, from) {
      const text = disk.readScript(path, from);
      return text && cleanScript(text);
    },
    onPart: onPart && ((part) => onPart(analysisOf(part))),
  };
  return analysisOf(readCommands(call.shell, cleanScript(call.command), options));
}

/** In `scp a h:/tmp/a`, a host of one letter. Only Windows' own scp reads that as a drive, if there is one. */
function namesHost({ command, path, handling, isRedirect }: PathUse, disk: DiskFacts): boolean {
  if (isRedirect || (command?.program !== 'scp' && command?.program !== 'rsync') || !/^[a-z]:\//i.test(path))
    return false;
  return handling === 'understood' || !disk.isMounted(path.charAt(0).toUpperCase());
}

/** A cmdlet by its own name, since an alias such as `ls` is a command in other shells too. */
function showsPowerShell({ shell, name, args, isNested }: Command): boolean {
  if (shell !== 'powershell' || isNested) return false;
  return /^[A-Z][a-zA-Z]+-[A-Z][a-zA-Z]+$/.test(name.text) || args.some(({ text }) => /^"?\$env:/i.test(text));
}

/** Without the commands that only another operating system would run. */
export function partForWindows(analysis: Analysis): Analysis {
  const { commands, paths, gitCommands } = analysis;
  const runsHere = (command: Command | undefined): boolean => !command?.isForOtherSystem;
  if (commands.every(runsHere)) return analysis;
  return {
    ...analysis,
    commands: commands.filter(runsHere),
    paths: paths.filter(({ command }) => runsHere(command)),
    gitCommands: gitCommands.filter(({ command }) => runsHere(command)),
  };
}
