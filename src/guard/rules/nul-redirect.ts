import { sourcesOf } from '../corrections.ts';
import { type Correction, firstOf, replaceMatches, replaceSpan } from '../edits.ts';
import { isCmdlet } from '../paths/cmdlet-arguments.ts';
import { type PathUse, staysUnconverted } from '../paths/uses.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';

export const nulRedirect: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: "Another shell's null device, or an unquoted pkg>=2, which makes a file",
  check,
  respellings: { bash: ['null-device'], powershell: ['null-device'] },
};

const NULL_DEVICES = { bash: '/dev/null', powershell: '$null', cmd: 'nul' };
const SHELL_NAMES = { bash: 'Bash', powershell: 'PowerShell', cmd: 'cmd' };

/** What a wrong spelling does, as a clause, and whether that is only a loud failure. */
type Effect = [clause: string, isLoud?: boolean];

function* check({ paths, isShellGuessed = false }: Analysis): Iterable<Hit> {
  for (const use of paths) {
    if (use.access !== 'write') continue;
    const hit = isComparison(use) ? accidentalRedirect(use) : (wrongDevice(use, isShellGuessed) ?? reservedName(use));
    if (hit) yield hit;
  }
}

function wrongDevice(use: PathUse, isShellGuessed: boolean): Hit | undefined {
  const { word, path, command, isRedirect } = use;
  const [effect, onlyWarns = false] = path.toLowerCase().includes('nul') || path === '\0' ? (effectOf(use) ?? []) : [];
  if (!effect) return undefined;
  if (!command) return { span: word, message: `Writing ${shown(path)} ${effect}. A file tool has no null device.` };
  // A program that opens the file itself knows only Windows' name for it.
  const device = isRedirect || !staysUnconverted(use) ? NULL_DEVICES[command.shell] : 'nul';
  const typed = word.withBackslashes ?? (path === '\0' ? word.text : path);
  const what = `In ${SHELL_NAMES[command.shell]}, ${isRedirect ? '>' : 'writing to '}${shown(typed)} ${effect}.`;
  if (!isRedirect && isCmdlet(command)) {
    const discards = /^(?:out-file|set-content|add-content)$/.test(command.program) && command.args.length < 3;
    const correction = discards ? replaceSpan(command, 'Out-Null') : undefined;
    return { span: word, onlyWarns, message: `${what} Pipe to Out-Null.`, correction };
  }
  if (isShellGuessed && device === '$null' && !command.isNested) {
    const advice =
      'The null device is $null in PowerShell, nul in cmd and /dev/null in Bash: use that of the shell that runs this.';
    return { span: word, onlyWarns, message: `${what} ${advice}` };
  }
  const message = `${what} ${isRedirect ? 'Redirect to' : 'Write it as'} ${device}.`;
  // A file may really be named `null`, or `logs/nul`.
  const isPlain = isRedirect && !word.origins && /^(?:nul:?|\$null|[/\\]dev[/\\]null?)$/i.test(typed);
  const respelling = isPlain ? { kind: 'null-device', of: command } : undefined;
  return { span: use.span ?? word, onlyWarns, message, correction: respell(use, device), respelling };
}

function effectOf(use: PathUse): Effect | undefined {
  const { path, word, handling, command, isRedirect } = use;
  const isShells = isRedirect || (command !== undefined && isCmdlet(command));
  if (/^[/\\]dev[/\\]null$/i.test(path) && staysUnconverted(use)) {
    // Once exported-suppressor has taken the export away, the name is converted again.
    if (command?.env.get(use.suppressor ?? '')?.scope === 'shell') return undefined;
    // Some programs know the name by themselves.
    return ['fails, or makes \\dev\\null on the current drive if \\dev exists', !isShells && handling !== 'file-tool'];
  }
  if (/^(?!\/dev\/)(?:.*[/\\])?nul[:.]?$/is.test(path)) {
    if (handling === 'understood') return ['makes a file of that name, which Explorer cannot delete'];
    if (handling === 'file-tool')
      return ['makes a file with a reserved name, which Explorer cannot delete, or loses the text'];
    const isPowerShells = isShells && command?.shell === 'powershell';
    return isPowerShells ? ['is an error before PowerShell 6, and the command does not run', true] : undefined;
  }
  const takesOutput = isRedirect || /^(?:curl|wget|tee|tee-object|out-file)$/.test(command?.program ?? '');
  const isLookalike = /(?:^|[/\\])(?:\$null|out-null)$/i.test(path) || (takesOutput && /^null$/i.test(path));
  if (isLookalike || word.withBackslashes === '\\dev\\null') return [`makes a file named ${shown(path)}`];
  if (!isRedirect) return undefined;
  if (path === '\0' && word.unset?.[0]?.toLowerCase() === 'null')
    return ['is an error, and the command does not run', true];
  const isTypo = path !== '/dev/null' && /^(?:\.?\/)?dev\/nul{1,3}$/i.test(path);
  return isTypo ? ['names no device, so the command fails or writes a file', true] : undefined;
}

function respell({ word, path, isRedirect }: PathUse, device: string): Correction {
  const whole = replaceSpan(word, device);
  const spelled = replaceMatches(sourcesOf(word), /(?:[/\\]dev[/\\])?(?<![\w$])null?\b/gi, () => device);
  return isRedirect || word.text === path ? firstOf(whole, spelled) : firstOf(spelled, whole);
}

/** MSYS programs and some file tools can make these names, and git then cannot check them out. */
function reservedName({ path, word, handling }: PathUse): Hit | undefined {
  if (handling !== 'understood' && handling !== 'file-tool') return undefined;
  const name = /(?:^|[/\\])((?:nul|con|prn|aux|com[1-9]|lpt[1-9])(?:\.[^/\\]{0,40})?)$/i.exec(path)?.[1];
  if (!name || path.startsWith('/dev/')) return undefined;
  return {
    span: word,
    onlyWarns: true,
    message: `Windows reserves the name ${shown(name)} for a device, so git cannot check it out there. Choose another name.`,
  };
}

const INSTALLERS = /^(?:pip[\dx.]*|py|python[\d.]*|uv|poetry|pdm|pipenv|conda|(?:micro)?mamba|p?npm|yarn|bun)$/;
const VERSION = /^\d+(?:\.(?:\d+|\*)){0,4}(?:(?:a|b|rc)\d+)?(?:,|$)/;

/** A file may be named `1.0`, so without the `=` it takes an installer, and no space on either side of the `>`. */
function isComparison({ isRedirect, path, word, command }: PathUse): boolean {
  if (!isRedirect || !command) return false;
  if (path.startsWith('=')) return true;
  if (!VERSION.test(word.text) || !INSTALLERS.test(command.program)) return false;
  const installs = command.args.slice(0, 4).some(({ value }) => /^(?:install|add|i)$/.test(value));
  return installs && command.args.slice(0, 200).some(({ end }) => end === word.start - 1);
}

/** `pip install widget>=2.0` installs any version, and writes the output to `=2.0`. */
function accidentalRedirect({ word, path, command }: PathUse): Hit {
  return {
    span: word,
    message: `The shell takes >${shown(path)} for a redirect, so it makes a file and the program never sees the comparison. Quote the whole argument.`,
    correction(source) {
      const [before = ''] =
        /[\w@/.,[\]=~^!<-]{1,200}>$/.exec(source.slice(Math.max(0, word.start - 201), word.start)) ?? [];
      const [after = ''] = /^[=\d][\w.,*!=<>+-]*/.exec(source.slice(word.start)) ?? [];
      if (!before || !after || after === '=') return [];
      // In a script that is itself in quotes, the other kind keeps that string whole.
      const isInQuotes = (quote: string): boolean => source.slice(0, word.start).split(quote).length % 2 === 0;
      const quote = command?.shell === 'cmd' || isInQuotes("'") ? '"' : "'";
      if (isInQuotes(quote)) return [];
      return [
        { start: word.start - before.length, end: word.start + after.length, text: quote + before + after + quote },
      ];
    },
  };
}
