// Programs whose job is to start another. `ssh`, `wsl` and containers are not among them: their commands run elsewhere.
import { followShell } from './child-shells.ts';
import { type Command, isKnown, type Reader, type Word } from './model.ts';
import { type Arguments, hasOption, parseArguments, valuesOf } from './options.ts';
import { withVariable } from './variables.ts';
import { programName, resolvePath, spanOf } from './words.ts';

interface Launcher {
  /** The subcommand that launches, if it has others. */
  verb?: string;
  /** Its options that take a value. */
  valued?: string;
  /** How many operands of its own come before the command. */
  ownOperands?: number;
  /** With one of these options it runs nothing. */
  inert?: string;
  /** It takes `NAME=value` before the command. */
  assigns?: boolean;
}

const UV_VALUED = '--with --from -p --python --project --directory --package --extra --group --env-file';

const LAUNCHERS = new Map<string, Launcher>([
  ['builtin', {}],
  ['bunx', {}],
  ['command', { inert: '-v -V' }],
  ['conda', { verb: 'run', valued: '-n --name -p --prefix --cwd' }],
  ['env', { valued: '-u --unset -C --chdir -S --split-string', assigns: true }],
  ['cross-env', { assigns: true }],
  ['exec', { valued: '-a' }],
  ['nice', { valued: '-n --adjustment' }],
  ['nohup', {}],
  ['npx', { valued: '-p --package' }],
  ['pnpm', { verb: 'exec' }],
  ['poetry', { verb: 'run' }],
  ['setsid', {}],
  ['stdbuf', { valued: '-i -o -e' }],
  ['sudo', { valued: '-u --user -g --group -C -D -h -p -R -T -U', inert: '-l -e', assigns: true }],
  ['time', { valued: '-f --format -o --output' }],
  ['timeout', { valued: '-k --kill-after -s --signal', ownOperands: 1 }],
  ['uv', { verb: 'run', valued: UV_VALUED }],
  ['uvx', { valued: UV_VALUED }],
  ['winpty', {}],
  ['xargs', { valued: '-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs' }],
]);

/** Reports whatever `command` goes on to start. */
export function followLauncher(command: Command, reader: Reader): void {
  const launcher = LAUNCHERS.get(command.program);
  if (launcher) followWrapper(command, launcher, reader);
  else if (command.program === 'find') followFind(command, reader);
  else followShell(command, reader);
}

function followWrapper(command: Command, launcher: Launcher, reader: Reader): void {
  if (launcher.verb && command.args[0]?.value !== launcher.verb) return;
  const parsed = parseArguments(command.args.slice(launcher.verb ? 1 : 0), {
    valued: launcher.valued,
    stopAtOperand: true,
  });
  if (launcher.inert && hasOption(parsed, launcher.inert)) return;
  const operands = parsed.operands.slice(launcher.ownOperands);
  let parent = command.program === 'env' ? applyEnvOptions(command, parsed) : command;
  let first = 0;
  for (const word of launcher.assigns ? operands : []) {
    const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(word.value) ?? [];
    if (!name) break;
    parent = { ...parent, env: withVariable(parent.env, name, { value, scope: 'prefix', setBy: spanOf(word) }) };
    first++;
  }
  const [line] = command.program === 'env' ? valuesOf(parsed, '-S --split-string') : [];
  if (line) reader.read('bash', { ...line, value: `env ${line.value}` }, parent);
  else launch(command.program === 'xargs' ? { ...parent, stdin: undefined } : parent, operands.slice(first), reader);
}

function applyEnvOptions(command: Command, parsed: Arguments): Command {
  let env = hasOption(parsed, '-i --ignore-environment') ? new Map() : command.env;
  for (const { value } of valuesOf(parsed, '-u --unset')) env = withVariable(env, value, undefined);
  const [folder] = valuesOf(parsed, '-C --chdir');
  return { ...command, env, cwd: folder ? resolvePath('bash', folder.value, command.cwd) : command.cwd };
}

function followFind(command: Command, reader: Reader): void {
  let words: Word[] | undefined;
  for (const word of command.args) {
    if (!words) {
      if (/^-(?:exec|ok)(?:dir)?$/.test(word.value)) words = [];
    } else if (word.value === ';' || word.value === '+') {
      launch(command, words, reader);
      words = undefined;
    } else {
      words.push(word);
    }
  }
}

/** The redirects stay with the launcher, so that each is reported once. */
function launch(parent: Command, [name, ...args]: Word[], reader: Reader): void {
  if (!name) return;
  const program = programName(name.value);
  if (!isKnown(program)) reader.flag('launcher', parent, true);
  reader.nested(() => reader.run({ ...parent, program, name, args, redirects: [] }));
}
