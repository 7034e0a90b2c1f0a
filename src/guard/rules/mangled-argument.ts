import { addTo } from '../../collections/maps.ts';
import { joinWindows } from '../../paths/windows-path.ts';
import { conversionOf, received, suppressorOf } from '../../shell/conversion.ts';
import { type Command, isKnown, UNKNOWN, type Word } from '../../shell/model.ts';
import { ARG_CONV_EXCL } from '../../shell/variables.ts';
import type { DiskFacts, GuardContext } from '../context.ts';
import { mayStartUnconverted, sourcesOf } from '../corrections.ts';
import { allOf, type Correction, insertBefore, replaceMatches, replaceSpan } from '../edits.ts';
import { gitCommand } from '../git-command.ts';
import { foreignOwner, mayBeLocal, slashCommandsOf, switchesOf } from '../paths/foreign-arguments.ts';
import { isMsysProgram } from '../paths/programs.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';

export const mangledArgument: Rule = {
  kind: 'litter',
  level: 'warn',
  summary: "A /switch, <rev>:<path> or container's path that Git Bash will rewrite",
  check,
  respellings: {
    bash: ['revision', 'revision-from-top', 'switch', 'switch-with-path', 'foreign-path', 'endpoint', 'slash-command'],
  },
};

/** Not MSYS_NO_PATHCONV, which also stops the conversion of variables, such as a KUBECONFIG that `.bashrc` exports. */
const PREFIX = `${ARG_CONV_EXCL}="*"`;

const USE_PREFIX = `Turn conversion off for this one command, as with ${PREFIX} before it; do not export that.`;

function* check({ paths, commands, context }: Analysis): Iterable<Hit> {
  const revisions = new Map<Command, Word[]>();
  for (const { path, word, handling, command } of paths) {
    const isRevision = command?.program === 'git' && /^[\w@]/.test(path) && !path.includes('=');
    if (isRevision && handling === 'converted' && conversionOf(path).kind === 'list') addTo(revisions, command, word);
  }
  for (const [command, words] of revisions) yield* mangledRevisions(words, command, context);
  // Under WSL these reach their programs as they are.
  if (context.linuxDrives) return;
  for (const command of commands) {
    if (!command.args.some(({ value }) => value.includes('/')) || isMsysProgram(command)) continue;
    const hit =
      mangledSwitches(command, context) ?? mangledPaths(command, context.disk) ?? slashCommand(command, context);
    if (hit) yield hit;
  }
}

function* mangledRevisions(words: Word[], command: Command, { forbidsPrefix, disk }: GuardContext): Iterable<Hit> {
  const folder = forbidsPrefix ? gitCommand(command)?.cwd : undefined;
  // After the colon, `./` means the current folder, and that is the same thing at the top of a checkout.
  const fromTop =
    folder !== undefined &&
    disk.exists(joinWindows(folder, '.git')) &&
    words.every(({ text }) => /^[^:$]+:\.\w[^:$]*$/.test(text));
  const narrow = fromTop ? replaceMatches(words, /:/g, () => ':./') : leaveAlone(words, command);
  const isSure = fromTop || (narrow && takesPrefix(command));
  const advice = fromTop ? 'Put ./ after the colon.' : `Put ${PREFIX} before this one command; do not export it.`;
  for (const word of words) {
    yield {
      span: word,
      message: `Git Bash takes ${shown(word.value)} for a list of paths, so git would get something like ${asList(word.value)}. ${advice}`,
      correction: narrow ?? insertBefore(command, `${PREFIX} `),
      respelling: isSure ? { kind: fromTop ? 'revision-from-top' : 'revision', of: command } : undefined,
    };
  }
}

/** A prefix would also reach a launcher such as `xargs`, and any path that the text does not spell out. */
function takesPrefix({ start, text, name, args, env }: Command): boolean {
  const isLaunched = !/^(?:\w+=\S* +)*$/.test(text.slice(0, Math.min(name.start - start, 400)));
  return !isLaunched && !env.has(ARG_CONV_EXCL) && args.every(({ value }) => isKnown(value));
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

function mangledSwitches(command: Command, context: GuardContext): Hit | undefined {
  const { disk } = context;
  const switches = switchesOf(command, (letter) => disk.isMounted(letter));
  const mangled = switches.filter((word) => !word.value.startsWith('//') && isConverted(word, command));
  const [first] = mangled;
  if (!first) return stillDoubled(switches, command);
  const doubles = mangled.every(canDouble);
  // `explorer /d` and `xcopy a /d` may well mean the drive.
  const mayBeDrive = mangled.some(
    ({ value }) => /^\/[a-z]$/.test(value) && disk.isMounted(value.slice(1).toUpperCase()),
  );
  // Such as the pattern of `findstr /s "/api/users"`, which would still be rewritten.
  const leavesText = command.args.some(
    (word) => !switches.includes(word) && /^\/(?!tmp\b)\w\w/.test(word.value) && isConverted(word, command),
  );
  const isSure = !mayBeDrive && !leavesText && (doubles ? !mayStartUnconverted(context) : takesPrefix(command));
  return {
    span: first,
    message:
      `Git Bash takes the switch ${shown(first.value)} for a path, so ${shown(command.program)} would get ` +
      `${arrival(first, command)}. ${doubles ? 'Double the slash of each switch.' : USE_PREFIX}`,
    correction: doubles ? allOf(mangled.map(doubled)) : respellingDrives(mangled, leaveAlone(mangled, command)),
    respelling: isSure ? { kind: doubles ? 'switch' : 'switch-with-path', of: command } : undefined,
  };
}

/** With another slash in it, a doubled word is left alone as a network path; a backslash is turned round. */
function canDouble({ value, text }: Word): boolean {
  return /^\/[^/\\\0]+$/.test(value) && /^["']?\//.test(text);
}

function doubled(word: Word): Correction {
  return replaceSpan(word, word.text.replace('/', '//'));
}

/** An agent would hand MSYS_NO_PATHCONV on to every shell that it starts, so that is no cure here. */
function slashCommand(command: Command, context: GuardContext): Hit | undefined {
  const word = slashCommandsOf(command).find((each) => isConverted(each, command));
  if (!word) return undefined;
  const exclusion = `${ARG_CONV_EXCL}="${/^\/[\w-]+/.exec(word.value)?.[0]}"`;
  const doubles = canDouble(word) && /^[\w /,.#-]+$/.test(word.value);
  return {
    span: word,
    message:
      `Git Bash takes ${shown(word.value)} for a path, so ${shown(command.program)} would get ${arrival(word, command)}. ` +
      (doubles ? 'Double its slash.' : `Put ${exclusion} before the command.`),
    correction: doubles ? doubled(word) : insertBefore(command, `${exclusion} `),
    respelling: doubles && !mayStartUnconverted(context) ? { kind: 'slash-command', of: command } : undefined,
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
  const kept = switches.filter((word) => word.value.startsWith('//') && !isConverted(word, command));
  const [first] = kept;
  const isExported = command.env.get(suppressorOf(first?.value ?? '', command.env) ?? '')?.scope === 'shell';
  // cscript's own options do start with two slashes.
  if (!first || isExported || command.program.endsWith('script')) return undefined;
  return {
    span: first,
    message: `Nothing converts ${shown(first.value)} here, so ${shown(command.program)} would get both slashes. Write one.`,
    correction: allOf(kept.map((word) => replaceSpan(word, word.text.replace('//', '/')))),
  };
}

function mangledPaths(command: Command, disk: DiskFacts): Hit | undefined {
  if (command.shell !== 'bash') return undefined;
  const { args, program } = command;
  const ownerOf = foreignOwner(command, (letter) => disk.isMounted(letter));
  const mangled = args.flatMap((word, index) => {
    const conversion = conversionOf(word.value);
    const isRewritten = conversion.kind !== 'none' && !suppressorOf(word.value, command.env) && !isGlob(word);
    const owner = isRewritten && ownerOf(word, word.value.slice(conversion.at), args[index - 1]);
    return owner ? { word, owner } : [];
  });
  const [first, another] = mangled;
  if (!first) return undefined;
  const { word, owner } = first;
  const words = mangled.map((each) => each.word);
  const before = args[args.indexOf(word) - 1]?.value ?? '';
  const followsOption = /^-(?!i$|-paginate$|-silent$)/.test(before);
  const isEndpoint = /^(?:gh|glab)$/.test(program) && !another && !followsOption && /^["']?\//.test(word.text);
  const isSure = isEndpoint || (takesPrefix(command) && !mayBeLocal(words, command));
  return {
    span: word,
    message:
      `${shown(word.value)} is meant for ${owner}, but Git Bash would rewrite it as ${arrival(word, command)}. ` +
      (isEndpoint ? 'Leave out the first slash.' : USE_PREFIX),
    correction: isEndpoint ? replaceSpan(word, word.text.replace('/', '')) : leaveAlone(words, command),
    respelling: isSure ? { kind: isEndpoint ? 'endpoint' : 'foreign-path', of: command } : undefined,
  };
}

/** One that matches no file here keeps its `*`, and that stops the conversion. */
function isGlob({ value, text }: Word): boolean {
  return !isKnown(value) && !text.includes('$') && /[*?[]/.test(text);
}

/** Stops the conversion of these words, and of no other that needs it. */
function leaveAlone(words: Word[], command: Command): Correction | undefined {
  const chosen = new Set(words);
  const others = command.args.filter((word) => !chosen.has(word) && isConverted(word, command));
  if (others.length === 0) return insertBefore(command, `${PREFIX} `);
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
