import { cmdSwitchIndex } from '../../shell/child-shells.ts';
import { conversionOf, received, suppressorOf } from '../../shell/conversion.ts';
import type { Command, Word } from '../../shell/model.ts';
import { NO_PATHCONV } from '../../shell/variables.ts';
import { resolvePath } from '../../shell/words.ts';
import type { GuardContext } from '../context.ts';
import { mayStartUnconverted } from '../corrections.ts';
import { allOf, type Correction, escapeRegExp, replaceMatches, replaceSpan } from '../edits.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';

export const silentCmd: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: 'cmd /c from Git Bash, which runs nothing and exits 0',
  check,
  respellings: { bash: ['cmd-switch', 'batch-file'], powershell: ['batch-file'] },
};

const QUOTE_ADVICE = 'Give each quoted piece as an argument of its own, with call before a quoted program.';
const CARET_ADVICE = 'Put ^ before each & | < > or ^ inside an argument, since cmd gets it without its quotes.';

function* check({ commands, context }: Analysis): Iterable<Hit> {
  for (const [index, command] of commands.entries()) {
    const { shell, program, args, env } = command;
    const switchAt = program === 'cmd' && shell !== 'cmd' ? cmdSwitchIndex(command) : -1;
    const word = args[switchAt];
    // That is how WSL calls Windows, and nothing is converted there.
    if (!word || (context.linuxDrives && /\.exe$/i.test(command.name.value))) continue;
    const batchFiles = bareBatchFiles(command, commands.slice(index + 1, index + 20), context);
    const quoted = shell === 'bash' ? args.slice(switchAt).find(({ value }) => value.includes('"')) : undefined;
    if (shell === 'bash' && !word.value.startsWith('//') && !suppressorOf(word.value, env)) {
      const hit = lostSwitch(command, word, batchFiles, context);
      const advice = quoted ? QUOTE_ADVICE : args.slice(switchAt + 2).some(losesQuotes) && CARET_ADVICE;
      yield advice ? { ...hit, message: `${hit.message} ${advice}`, correction: undefined } : hit;
    } else if (quoted) {
      const message = `Git Bash passes each " inside an argument on as \\", which cmd does not read. ${QUOTE_ADVICE}`;
      yield { span: quoted, onlyWarns: true, message };
    } else {
      yield* batchFiles.filter(({ isSeen }) => isSeen).map((file) => unfoundBatchFile(file, command));
    }
  }
}

function lostSwitch(command: Command, word: Word, batchFiles: BatchFile[], context: GuardContext): Hit {
  const { args, env, isFallback = false } = command;
  const single = args.slice(0, args.indexOf(word) + 1).filter(({ value }) => /^\/[^/]/.test(value));
  // With /k, cmd would go on to wait for input.
  const isSure = /c$/i.test(word.value) && batchFiles.every(isPlainlyMeant) && !mayStartUnconverted(context);
  // Such as `origin/main:.github`, which no rule sees inside cmd's command.
  const staysMangled = args.some(({ value }) => conversionOf(value).kind === 'list');
  return {
    span: word,
    // It may never be reached.
    onlyWarns: isFallback,
    message:
      `Git Bash turns ${word.value} into ${shown(received(word.value, env))}, so cmd opens a prompt, runs nothing ` +
      `and exits 0. Double the slash of each switch${batchFiles.length > 0 ? ', and put .\\ before a batch file in the current folder' : ''}.` +
      (isSure
        ? ''
        : ` If a start-up file exports ${NO_PATHCONV}, keep one slash and put ${NO_PATHCONV}=1 before the command.`),
    correction: allOf([
      // `//d/c` would be left alone as a network path, so joined switches are parted.
      ...single.map((each) => replaceSpan(each, each.value.replaceAll('/', ' //').trim())),
      ...batchFiles.map(({ name }) => fromCurrentFolder(name, command)),
    ]),
    respelling: isSure && !staysMangled ? { kind: 'cmd-switch', of: command } : undefined,
  };
}

/** Only an argument with a space reaches cmd in quotes, so cmd would act on the `&` of `"https://a?b&c"`. */
function losesQuotes({ value }: Word): boolean {
  return /\w/.test(value) && /[&|<>^]/.test(value) && !/\s/.test(value);
}

/** A batch file that is named without a folder, and is not on PATH. */
interface BatchFile {
  name: string;
  /** It lies in the folder that cmd runs in. */
  isSeen: boolean;
}

const CMD_BUILTINS = /^(?:cd|cls|copy|del|dir|echo|exit|md|mkdir|mklink|move|rd|ren|rmdir|set|start|type|ver)$/;
const PROGRAM_ENDINGS = ['.bat', '.cmd', '.exe', '.com'];

/** Where NoDefaultCurrentDirectoryInExePath is set, as under Claude Code, cmd does not look in the current folder. */
function bareBatchFiles(parent: Command, following: Command[], { disk, env }: GuardContext): BatchFile[] {
  const isIn = (folder: string | undefined, file: string): boolean => {
    const path = resolvePath('cmd', file, folder && resolvePath('bash', folder, undefined));
    return path !== undefined && disk.exists(path);
  };
  return following.flatMap(({ shell, start, program, name: { value: name }, cwd }) => {
    if (shell !== 'cmd' || start >= parent.end || !/^\w[\w.-]*$/.test(name) || CMD_BUILTINS.test(name)) return [];
    const files = name.toLowerCase() === program ? PROGRAM_ENDINGS.map((ending) => name + ending) : [name];
    const isSeen = files.some((file) => /\.(?:bat|cmd)$/i.test(file) && isIn(cwd, file));
    // Most of the `.cmd` files that are named so are npm's shims, on a PATH that may not be ours.
    if (!isSeen && !/\.bat$/i.test(name)) return [];
    const folders = (env.PATH ?? env.Path ?? '').split(';');
    return folders.some((folder) => files.some((file) => isIn(folder, file))) ? [] : { name, isSeen };
  });
}

/** Without its ending, the name may be that of a program which is not installed. */
function isPlainlyMeant({ name, isSeen }: BatchFile): boolean {
  return isSeen && /\.(?:bat|cmd)$/i.test(name);
}

function unfoundBatchFile(file: BatchFile, command: Command): Hit {
  const name = shown(file.name);
  return {
    span: command,
    onlyWarns: true,
    message: `Under some agents cmd does not look in the current folder, and so would not find ${name}. Write .\\${name}.`,
    correction: fromCurrentFolder(file.name, command),
    respelling: isPlainlyMeant(file) ? { kind: 'batch-file', of: command } : undefined,
  };
}

function fromCurrentFolder(name: string, command: Command): Correction {
  const { shell, args } = command;
  const atStart = new RegExp(String.raw`(?<=(?:^["']?|[&|(] *|\bcall +))${escapeRegExp(name)}(?![\w.\\/-])`, 'gi');
  const rest = args.slice(cmdSwitchIndex(command) + 1);
  const holder = rest[rest[0]?.value.toLowerCase() === 'call' ? 1 : 0];
  const backslash = shell === 'bash' && !/^["']/.test(holder?.text ?? '') ? '\\\\' : '\\';
  return replaceMatches(holder ? [holder] : [], atStart, (typed) => `.${backslash}${typed}`);
}
