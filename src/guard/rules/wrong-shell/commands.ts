// A command that belongs to another shell: a cmdlet or one of cmd's in Bash, or Bash's `mkdir -p` under cmd.
import type { Command, Unread, Word } from '../../../shell/model.ts';
import { allOf, type Correction, insertBefore, removeWord, replaceMatches, replaceSpan } from '../../edits.ts';
import { type Analysis, type Hit, shown } from '../../rule.ts';

export function* foreignCommands({ commands, unread, shell }: Analysis): Iterable<Hit> {
  if (shell === 'bash') yield* cmdStatements(unread);
  const isReadWhole = !unread.some(({ flag }) => flag === 'special-construct');
  for (const [index, command] of commands.entries()) {
    if (command.shell === 'cmd') yield* bashMkdir(command, shell === 'bash' ? '\\\\' : '\\');
    if (command.shell !== 'bash') continue;
    if (isCmdlet(command)) {
      yield {
        span: command.name,
        onlyWarns: true,
        message: `${shown(command.name.value)} is PowerShell's, and Bash has no such command. Give it to powershell -Command.`,
        correction: isReadWhole ? (source) => inPowerShell(commands, index, source)(source) : undefined,
      };
    }
    yield* environmentAssignment(command);
    const [advice, correction] = cmdBuiltin(command) ?? [];
    if (!advice) continue;
    const message = `${shown(command.text)} is cmd's syntax, which Bash does not read that way. ${advice}.`;
    yield { span: command, onlyWarns: true, message, correction };
  }
}

const CMD_STATEMENT =
  /(?:^|[\n;&|] *)(if (?:\/i )?(?:not )?(?:exist|defined|errorlevel) |for (?:\/[dflr] |%%?[a-z] in ))/i;

function* cmdStatements(unread: readonly Unread[]): Iterable<Hit> {
  for (const part of unread) {
    const keywords = part.flag === 'special-construct' && CMD_STATEMENT.exec(part.text)?.[1]?.trim();
    if (!keywords) continue;
    const own = /^if/i.test(keywords) ? 'if [ -e PATH ]; then …; else …; fi' : 'for x in …; do …; done';
    yield {
      span: part,
      onlyWarns: true,
      message: `${shown(keywords)} is cmd's syntax, which Bash cannot parse. Bash has ${own}.`,
    };
  }
}

/** `backslash` is how the outermost shell spells one. */
function* bashMkdir({ program, args }: Command, backslash: string): Iterable<Hit> {
  if (program !== 'mkdir' && program !== 'md') return;
  const option = args.find(({ value }) => /^-(?:p|pv|-parents)$/.test(value));
  const braces = args.find(({ value }) => value.length < 400 && /\{[^{},]*,[^{}]*\}/.test(value));
  const wrong = option ?? braces;
  if (!wrong) return;
  const [, before = '', names = '', after = ''] = /^([^{}"]*)\{([^{}]*)\}([^{}]*)$/.exec(braces?.text ?? '') ?? [];
  const spelledOut = names.split(',').map((name) => before + name + after);
  yield {
    span: wrong,
    message: option
      ? `cmd's mkdir has no ${option.value}, so it makes a folder of that name. It makes missing parents by itself.`
      : `cmd does not expand braces, so ${shown(wrong.value)} makes folders with braces in their names. Name each one.`,
    correction: allOf([
      ...(option ? [removeWord(option)] : []),
      ...(braces && names ? [replaceSpan(braces, spelledOut.join(' ').replaceAll('/', backslash))] : []),
      // It takes a slash for a switch.
      replaceMatches(
        args.filter((word) => word !== braces && !word.value.startsWith('/')),
        /\//g,
        () => backslash,
      ),
    ]),
  };
}

/** `$env:NAME = 'value'`, with or without the spaces. */
function* environmentAssignment(command: Command): Iterable<Hit> {
  if (command.name.unset?.[0] !== 'env') return;
  const [, name, value = ''] = /^\$env:(\w+) *= *(.*)$/s.exec(command.text) ?? [];
  if (!name) return;
  // The shells differ over escapes and variables, and over how PATH is written.
  const meansTheSame = /^(?:'[^']*'|"[^"$`\\]*"|[\w.:/-]+)$/.test(value) && name.toUpperCase() !== 'PATH';
  yield {
    span: command.name,
    onlyWarns: true,
    message: `$env:${shown(name)} is PowerShell's syntax, so Bash sets nothing and looks for a command. Use export.`,
    correction: meansTheSame ? replaceSpan(command, `export ${name}=${value}`) : undefined,
  };
}

/** Bash scripts that mirror PowerShell ones name their functions in the same way, so the noun must be PowerShell's own. */
const VERBS =
  'Add|Clear|Compare|Compress|Convert(?:To|From)?|Copy|Expand|Export|For[Ee]ach|Format|Get|Group|Import|Install|Invoke|Join|Measure|Move|New|Out|Pop|Push|Remove|Rename|Resolve|Restart|Select|Set|Sort|Split|Start|Stop|Tee|Test|Wait|Where|Write';
const NOUNS =
  'Acl|Alias|AppxPackage|Archive|ChildItem|CimInstance|Clipboard|Command|Computer(?:Info)?|Connection|Content|Csv|Date|Disk|Error|EventLog|ExecutionPolicy|Expression|File|FileHash|Help|Hex|Host|Item|ItemProperty(?:Value)?|Job|Json|List|Location|Member|Module|Net[A-Z]\\w+|Null|Object|Output|Package|Path|PnpDevice|Process|PSDrive|Random|RestMethod|ScheduledTask\\w*|Service|Sleep|String|Table|Type|Variable|Verbose|Volume|Warning|WebRequest|WinEvent|WmiObject';
const CMDLET = new RegExp(`^(?:${VERBS})-(?:${NOUNS})$`);

function isCmdlet({ shell, name: { value }, program }: Command): boolean {
  return shell === 'bash' && program.includes('-') && CMDLET.test(value);
}

/** Wraps the cmdlets of one pipeline, from the first of them. */
function inPowerShell(commands: readonly Command[], index: number, source: string): Correction {
  const isPiped = (from: Command | undefined, to: Command | undefined): boolean =>
    from !== undefined && to !== undefined && source.slice(from.end, to.start).trim() === '|';
  const [previous, first] = [commands[index - 1], commands[index]];
  if (!first || (previous && isCmdlet(previous) && isPiped(previous, first))) return () => [];
  const run = [first];
  for (
    let next = commands[index + 1];
    next && isCmdlet(next) && isPiped(run.at(-1), next);
    next = commands[index + run.length]
  ) {
    run.push(next);
  }
  const end = run.at(-1)?.end ?? first.end;
  const code = source.slice(first.start, end);
  // Bash's variables are empty in PowerShell, which would make `$TEMP/*` the drive's root. And we print no delete.
  const usesBash =
    /\$(?!env:|(?:_|true|false|null|HOME|PWD)\b)/i.test(code) ||
    run.some(({ args }) => args.some(({ origins }) => origins));
  if (usesBash || /\b(?:remove-|rm\b|del\b|delete)/i.test(code) || !code.startsWith(first.text)) return () => [];
  const input = /(?<!\|)\|$/.test(source.slice(0, first.start).trimEnd()) ? '$input | ' : '';
  const text = `powershell -NoProfile -Command '${input}${code.replaceAll("'", "'\\''")}'`;
  return () => [{ start: first.start, end, text }];
}

/** Bash would expand it in the current folder before cmd could search with it. */
function isBareGlob({ text }: Word): boolean {
  return /[*?]/.test(text) && !/["'$]/.test(text);
}

/** Bash's own `type` asks about a command, which no such file is. */
const DOCUMENT =
  /\w\.(?:txt|log|md|jsonl?|xml|ya?ml|toml|ini|csv|config|env|html|css|[jt]sx?|cs|csproj|sln|java|sql|out|err)$/i;

const BASH_NAMES: Record<string, string> = { copy: 'cp', move: 'mv', ren: 'mv', md: 'mkdir -p', cls: 'clear' };

/** What to do instead. A delete gets no corrected command, since we print none. */
function cmdBuiltin(command: Command): [advice: string, (Correction | undefined)?] | undefined {
  const { name, args } = command;
  const [first, second] = args;
  const switches = args.filter(({ value }) => value.length < 8 && /^\/[a-zA-Z](?:[:-]\S*)?$/.test(value));
  // By the name as typed: ./copy is somebody's script.
  switch (name.value) {
    case 'copy':
    case 'move':
    case 'ren':
    case 'md':
    case 'cls': {
      const own = BASH_NAMES[name.value] ?? '';
      return [`Use ${own}`, allOf([replaceSpan(name, own), ...switches.map(removeWord)])];
    }
    case 'rmdir':
      return switches.some(({ value }) => /^\/s$/i.test(value)) ? ["Use Bash's own command to delete"] : undefined;
    case 'del':
    case 'erase':
    case 'rd':
      return ["Use Bash's own command to delete"];
    case 'cd':
      return second && first?.value.toLowerCase() === '/d' ? ['Leave out the /d', removeWord(first)] : undefined;
    case 'type':
      if (first?.value.toLowerCase() === 'nul' && !second)
        return ['Use : for an empty output', allOf([replaceSpan(name, ':'), removeWord(first)])];
      return first && DOCUMENT.test(first.value.slice(-12)) ? ['Use cat', replaceSpan(name, 'cat')] : undefined;
    case 'timeout':
      return second && first?.value.toLowerCase() === '/t'
        ? ['Use sleep', allOf([replaceSpan(name, 'sleep'), ...args.filter((word) => word !== second).map(removeWord)])]
        : undefined;
    case 'set':
      return first && !second && /^[A-Z_][A-Z\d_]*=/.test(first.value)
        ? ['Use export', first.value.includes('%') ? undefined : replaceSpan(name, 'export')]
        : undefined;
    case 'dir':
    case 'mklink':
      // `dir /c` lists a drive, as ls would.
      if (name.value === 'dir' && !switches.some(({ value }) => /^\/[sbaow]/i.test(value))) return undefined;
      return [
        'Give it to cmd //c',
        allOf([
          insertBefore(name, 'cmd //c '),
          ...args.filter(isBareGlob).map((word) => replaceSpan(word, `'${word.text}'`)),
        ]),
      ];
    default:
      return undefined;
  }
}
