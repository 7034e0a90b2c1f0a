// Bash's and cmd's habits in PowerShell. Each fails loudly there, so each only warns.
import type { Command, Unread, Word } from '../../../shell/model.ts';
import { type Correction, removeWord, replaceSpan } from '../../edits.ts';
import { type Analysis, type Hit, shown } from '../../rule.ts';

type Habit = [span: Word, problem: string, (Correction | undefined)?];

export function* foreignSyntaxInPowerShell({ commands, unread, shell }: Analysis): Iterable<Hit> {
  const broken = unread.filter(({ flag, text }) => flag === 'special-construct' && !text.includes('--%'));
  for (const command of commands) {
    if (command.shell !== 'powershell') continue;
    const unparsed =
      (broken.length > 0 ? inputRedirect(command) : undefined) ?? escapedQuote(command, broken.length > 0);
    const [span, problem, correction] = unparsed ?? bashAssignment(command) ?? foreignOptions(command) ?? [];
    if (span) yield { span, onlyWarns: true, message: `In PowerShell, ${problem}.`, correction };
    // What follows is read out of step, so other findings would only mislead.
    if (unparsed) return;
  }
  if (shell === 'powershell') yield* bashStatements(broken);
}

function inputRedirect({ args, start }: Command): Habit | undefined {
  const at = args.findIndex(({ text }) => text === '<');
  const [sign, next] = [args[at], args[at + 1]];
  if (!sign) return undefined;
  if (next?.text !== '<')
    return [sign, 'there is no < redirect, so none of this would run. Pipe the file in: Get-Content FILE | PROGRAM'];
  const problem =
    "there is no here-document, so none of this would run. Pipe a here-string in: @' and '@ on lines of their own, then | PROGRAM";
  const asHereString: Correction = (source) => {
    const [whole, , , text = ''] = /^<< ?(['"])(\w+)\1\n([^]*?)\n\2(?=\n|$)/.exec(source.slice(sign.start)) ?? [];
    const program = source.slice(start, sign.start).trimEnd();
    // In a pipeline or an expression, a here-string could not stand before the program.
    const startsStatement = /(?:^|[\n;]) *$/.test(source.slice(Math.max(0, start - 40), start));
    if (!whole || !startsStatement || /^'@/m.test(text)) return [];
    return [{ start, end: sign.start + whole.length, text: `@'\n${text}\n'@ | ${program}` }];
  };
  return [sign, problem, asHereString];
}

/** `"C:\dir\"` is a whole string. One that was meant to go on has more right after it, and another quote to come. */
function escapedQuote({ args, text }: Command, hasSyntaxError: boolean): Habit | undefined {
  if (!text.includes('\\"')) return undefined;
  const word = args.find((each, index) => {
    const next = args[index + 1];
    if (!/^"[^]*\\"$/.test(each.text) || next?.start !== each.end) return false;
    return hasSyntaxError || (!next.text.startsWith('"') && next.text.includes('\\"'));
  });
  return (
    word && [
      word,
      `a backslash does not escape a quote, so the string ${shown(word.text)} ends there. Put the whole argument in single quotes`,
    ]
  );
}

function bashAssignment(command: Command): Habit | undefined {
  const { name, args } = command;
  const isExport = name.text === 'export';
  const [, variable, value = ''] = /^([A-Z_][A-Z\d_]*)=(.*)$/s.exec((isExport ? args[0] : name)?.text ?? '') ?? [];
  if (!variable) return undefined;
  const isPlain = isExport && args.length === 1 && /^[\w.:-]+$/.test(value);
  const problem = `${isExport ? 'export' : `${shown(variable)}=…`} sets nothing, and is looked for as a command. Write $env:${shown(variable)} = '…' as a statement of its own`;
  return [name, problem, isPlain ? replaceSpan(command, `$env:${variable} = '${value}'`) : undefined];
}

/** `ls`, `rm` and the like are other names for cmdlets. `ls -l DIR`, `rm -r` and `mkdir -p DIR` happen to work. */
function foreignOptions({ name, program, args, text }: Command): Habit | undefined {
  if (!/^[a-z]+$/i.test(name.text) || !program.includes('-')) return undefined;
  const [first, second, third] = args;
  const unknown = (option: RegExp, advice: string): Habit | undefined => {
    const word = args.find((each) => option.test(each.text));
    return word && [word, `${name.text} is a cmdlet, which has no ${word.text}. ${advice}`];
  };
  switch (program) {
    case 'get-childitem':
      return unknown(/^-(?=\w*l)[alhtrRS]{2,6}$|^\/[sb]$/, 'Use -Force for hidden files, -Recurse and -Name');
    case 'remove-item':
    case 'copy-item':
      return unknown(/^-(?:[rR]f|f[rR]?)$|^\/[sqy]$/, 'Its options are spelled out, as -Recurse and -Force are');
    case 'set-location':
      return second && first?.text.toLowerCase() === '/d'
        ? [first, 'cd changes the drive too, and has no /d', removeWord(first)]
        : undefined;
    case 'new-item': {
      if (first?.text !== '-p' || !second || !third || !/^(?:mkdir|md)$/i.test(name.text)) return undefined;
      const folders = args.slice(1);
      if (folders.some((each) => each.text.startsWith('-')) || /[,$@(]/.test(text)) return undefined;
      const asList: Correction = (source) => {
        const gaps = folders
          .slice(1)
          .map((folder, index) => ({ start: folders[index]?.end ?? 0, end: folder.start, text: ', ' }));
        return [{ start: first.start, end: first.end, text: '-Force' }, ...gaps].filter(({ start, end }) =>
          /^(?: +|-p)$/.test(source.slice(start, end)),
        );
      };
      return [first, 'mkdir takes several folders only with commas between them', asList];
    }
    default:
      return undefined;
  }
}

const BASH_STATEMENT = /(?:^|[\n;] *)((?:if|while) (?:! )?\[\[? |for \w+ in )[^\n]{0,400}?(?:; *|\n\s*)(?:then|do)\b/;

function* bashStatements(broken: readonly Unread[]): Iterable<Hit> {
  for (const part of broken) {
    const start = BASH_STATEMENT.exec(part.text)?.[1]?.trim();
    if (!start) continue;
    const own = start.startsWith('for') ? 'foreach ($x in …) { … }' : 'if (Test-Path …) { … }';
    yield {
      span: part,
      onlyWarns: true,
      message: `${shown(start)} … is Bash's syntax, so none of this would run in PowerShell, which has ${own}.`,
    };
  }
}
