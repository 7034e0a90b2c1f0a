import { conversionOf, received, suppressorOf } from '../../shell/conversion.ts';
import { type Command, UNKNOWN, type Word } from '../../shell/model.ts';
import { ARG_CONV_EXCL, NO_PATHCONV } from '../../shell/variables.ts';
import type { DiskFacts } from '../context.ts';
import { sourcesOf, suppressFor } from '../corrections.ts';
import { allOf, type Correction, insertBefore, replaceMatches, replaceSpan } from '../edits.ts';
import { foreignOwner, switchesOf } from '../paths/foreign-arguments.ts';
import { isMsysProgram } from '../paths/programs.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';

export const mangledArgument: Rule = {
  kind: 'litter',
  level: 'warn',
  summary: "A /switch, <rev>:<path> or container's path that Git Bash will rewrite",
  check,
  respellings: { bash: ['revision'] },
};

const USE_PREFIX = `Turn conversion off for this one command, as with ${NO_PATHCONV}=1 before it; do not export that.`;

function* check({ paths, commands, context: { disk, linuxDrives } }: Analysis): Iterable<Hit> {
  for (const { path, word, handling, command } of paths) {
    const isRevision = command?.program === 'git' && /^[\w@]/.test(path) && !path.includes('=');
    if (!isRevision || handling !== 'converted' || conversionOf(path).kind !== 'list') continue;
    yield {
      span: word,
      message:
        `Git Bash takes ${shown(path)} for a list of paths, so git would get something like ${asList(path)}. ` +
        `Put ${NO_PATHCONV}=1 before this one command; do not export it.`,
      correction: suppressFor(command),
      respelling: { kind: 'revision', of: command },
    };
  }
  // Under WSL these reach their programs as they are.
  if (linuxDrives) return;
  for (const command of commands) {
    if (!command.args.some(({ value }) => value.includes('/')) || isMsysProgram(command)) continue;
    const hit = mangledSwitches(command, disk) ?? mangledPaths(command, disk);
    if (hit) yield hit;
  }
}

function isConverted({ value }: Word, { shell, env }: Command): boolean {
  return shell === 'bash' && !suppressorOf(value, env) && conversionOf(value).kind !== 'none';
}

function asList(argument: string): string {
  return shown(argument.replaceAll('/', '\\').replaceAll(':', ';'));
}

function arrival({ value }: Word, { env }: Command): string {
  const conversion = conversionOf(value);
  if (conversion.kind !== 'path') return `something like ${asList(value)}`;
  const converted = received(value, env);
  return shown(
    converted === value
      ? `${value.slice(0, conversion.at)}C:/Program Files/Git${value.slice(conversion.at)}`
      : converted,
  );
}

function mangledSwitches(command: Command, disk: DiskFacts): Hit | undefined {
  const switches = switchesOf(command, (letter) => disk.isMounted(letter));
  const mangled = switches.filter((word) => !word.value.startsWith('//') && isConverted(word, command));
  const [first] = mangled;
  if (!first) return stillDoubled(switches, command);
  // With another slash in it, a doubled switch is left alone as a network path; a backslash is turned round.
  const canDouble = mangled.every(({ value, text }) => /^\/[^/\\\0]+$/.test(value) && /^["']?\//.test(text));
  return {
    span: first,
    message:
      `Git Bash takes the switch ${shown(first.value)} for a path, so ${shown(command.program)} would get ` +
      `${arrival(first, command)}. ${canDouble ? 'Double the slash of each switch.' : USE_PREFIX}`,
    correction: canDouble
      ? allOf(mangled.map((word) => replaceSpan(word, word.text.replace('/', '//'))))
      : respellingDrives(mangled, leaveAlone(mangled, command)),
  };
}

/** Left alone, the value of `/p:OutDir=/d/x` would make a phantom. */
function respellingDrives(switches: Word[], correction: Correction | undefined): Correction | undefined {
  const drives = replaceMatches(
    switches.flatMap(sourcesOf),
    /(?<=[=:]["']?)\/[a-z](?=\/)/gi,
    (drive) => `${drive.slice(1).toUpperCase()}:`,
  );
  return correction && allOf([correction, drives]);
}

/** Only Git Bash's conversion makes `//F` into `/F`. An export is exported-suppressor's to take away. */
function stillDoubled(switches: Word[], command: Command): Hit | undefined {
  const doubled = switches.filter((word) => word.value.startsWith('//') && !isConverted(word, command));
  const [first] = doubled;
  const isExported = command.env.get(suppressorOf(first?.value ?? '', command.env) ?? '')?.scope === 'shell';
  // cscript's own options do start with two slashes.
  if (!first || isExported || command.program.endsWith('script')) return undefined;
  return {
    span: first,
    message: `Nothing converts ${shown(first.value)} here, so ${shown(command.program)} would get both slashes. Write one.`,
    correction: allOf(doubled.map((word) => replaceSpan(word, word.text.replace('//', '/')))),
  };
}

function mangledPaths(command: Command, disk: DiskFacts): Hit | undefined {
  if (command.shell !== 'bash') return undefined;
  const { args, program } = command;
  const ownerOf = foreignOwner(command, (letter) => disk.isMounted(letter));
  const mangled = args.flatMap((word, index) => {
    const conversion = conversionOf(word.value);
    const isRewritten = conversion.kind !== 'none' && !suppressorOf(word.value, command.env);
    const owner = isRewritten && ownerOf(word, word.value.slice(conversion.at), args[index - 1]);
    return owner ? { word, owner } : [];
  });
  const [first, another] = mangled;
  if (!first) return undefined;
  const { word, owner } = first;
  const isEndpoint = /^(?:gh|glab)$/.test(program) && !another && /^["']?\//.test(word.text);
  return {
    span: word,
    message:
      `${shown(word.value)} is meant for ${owner}, but Git Bash would rewrite it as ${arrival(word, command)}. ` +
      (isEndpoint ? 'Leave out the first slash.' : USE_PREFIX),
    correction: isEndpoint
      ? replaceSpan(word, word.text.replace('/', ''))
      : leaveAlone(
          mangled.map((each) => each.word),
          command,
        ),
  };
}

/** Stops the conversion of these words, and of no other that needs it. */
function leaveAlone(words: Word[], command: Command): Correction | undefined {
  const chosen = new Set(words);
  const others = command.args.filter((word) => !chosen.has(word) && isConverted(word, command));
  if (others.length === 0) return suppressFor(command);
  if (words.length > 20) return undefined;
  // A word that Bash fills in, such as `$PWD:/app`, may start otherwise when it runs, so it is given as typed.
  const starts = words.map(({ value, text, expands }) =>
    expands && /^"?[\w$/:.{}-]+"?$/.test(text)
      ? text.replaceAll('"', '')
      : value.split(/[^\w/:.=-]|(?<==)\//, 1).join(''),
  );
  const coversOthers = words.some(({ value }, index) => {
    const start = starts[index]?.includes('$') ? value : (starts[index] ?? '');
    return start === '' || (!start.includes(UNKNOWN) && others.some((other) => other.value.startsWith(start)));
  });
  return coversOthers ? undefined : insertBefore(command, `${ARG_CONV_EXCL}="${[...new Set(starts)].join(';')}" `);
}
