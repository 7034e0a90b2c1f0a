// The command line that starts one of our hooks: how it is written, and how it is told from anyone else's.
import { ENTRY_FILE, HOOKS_FOLDER } from '../bundles/installation.ts';
import { UserError } from '../host/errors.ts';
import { unicodeEscape } from '../json/plain.ts';
import { type HookName, isHookName } from './agent.ts';

/** Which copy of drive-litter is started. */
export type Program =
  /** By its path on this machine. */
  | { kind: 'path'; node: string; script: string }
  /** By its path from a folder that the agent names: a plugin's, or the project's. */
  | { kind: 'relative'; script: string }
  /** The project's dependency, wherever it is found on each teammate's machine. */
  | { kind: 'dependency' }
  /** Through the PATH or a package runner. */
  | { kind: 'runner'; words: string[] };

/** Also true of the path into `node_modules` that a team's entries used to give. */
export function startsDependency(program: Program): boolean {
  return program.kind === 'dependency' || (program.kind === 'relative' && program.script.endsWith(DEPENDENCY_SCRIPT));
}

export interface HookCommand {
  program: Program;
  hook: HookName;
  /** What `--agent` says. */
  agent: string | undefined;
  /** The other words after the hook's name. */
  options: string[];
}

export const DEPENDENCY_SCRIPT = `drive-litter/dist/${ENTRY_FILE}`;

/** For an agent that refuses a call when its hook cannot start. Bash and PowerShell both understand it. */
export const NEVER_FAIL = '; exit 0';

const UNGUARDED = 'drive-litter is off until the dependencies are installed';

const PLAIN_WORD = /^[\w/:.@=-]+$/;

/** What one of sh, cmd and PowerShell acts on between double quotes, and what a code page could change. */
const UNSAFE_IN_QUOTES = /["$%`!\\]|[^ -~]/g;

export function argumentsOf({ hook, agent, options }: Omit<HookCommand, 'program'>): string[] {
  return ['hook', hook, ...(agent ? ['--agent', agent] : []), ...options];
}

/**
 * One line that sh, cmd and PowerShell all read alike, since some agents do not say which of them will get it.
 * `projectVariable` is where the agent tells its hooks the project's folder.
 */
export function shellLine(command: HookCommand, projectVariable?: string): string {
  return [...startWords(command.program, projectVariable), ...argumentsOf(command)].map(quoted).join(' ');
}

/** The shells share no way to escape a character or to name a variable, so Node is left to do both. */
function startWords(program: Program, projectVariable: string | undefined): string[] {
  if (program.kind === 'runner') return program.words;
  if (program.kind === 'dependency') return ['node', ...dependencyArguments(projectVariable)];
  const { script } = program;
  const requiring = (source: string): string[] => ['node', '-e', `require(${source})`, 'drive-litter'];
  if (program.kind === 'relative' && projectVariable)
    return requiring(`process.env.${projectVariable}+${literal(`/${script}`)}`);
  return script.match(UNSAFE_IN_QUOTES) ? requiring(literal(script)) : ['node', script];
}

/**
 * Node's arguments for a team's entry, which can rely on no other file. A fresh worktree has no `node_modules`, so it
 * tries the main checkout's next, and then the person's own hooks. It never tries another worktree, which may hold a
 * stranger's branch. Committed entries are known by this very text: keep reading it if a new one is written.
 */
export function dependencyArguments(projectVariable: string | undefined): string[] {
  const git = `child_process.execFileSync('git',['rev-parse','--git-common-dir','--show-prefix'],{cwd,stdio:'pipe',windowsHide:true})`;
  const source = [
    `cwd=${projectVariable ? `process.env.${projectVariable}||` : ''}'.';`,
    `from=dir=>require.resolve('${DEPENDENCY_SCRIPT}',{paths:[dir]});`,
    `try{file=from(cwd)}catch{try{file=from(String(${git}).replace('\\n','/../').trim())}`,
    `catch{file=os.homedir()+'/${HOOKS_FOLDER}/${ENTRY_FILE}'}}`,
    `fs.existsSync(file)?require(file):console.log(JSON.stringify({systemMessage:'${UNGUARDED}'}))`,
  ];
  return ['-e', source.join(''), 'drive-litter'];
}

function literal(text: string): string {
  return `'${text.replace(UNSAFE_IN_QUOTES, unicodeEscape).replace(/'/g, unicodeEscape)}'`;
}

function quoted(word: string): string {
  if (PLAIN_WORD.test(word)) return word;
  if (/["$%`!\u201c-\u201e]|\\$|\\\\/.test(word)) {
    throw new UserError(`The hook's option ${word} cannot be written so that every shell reads it alike`);
  }
  return `"${word}"`;
}

/** The words of a simple command line. An operator is a word too, so that a longer command is not taken for ours. */
export function wordsOf(line: string): string[] {
  const words = line.replace(/\s*(?:;|\|\|)\s*(?:exit 0|true)\s*$/, '').match(/(?:"[^"]*"|'[^']*'|[^\s;&|])+|[;&|]/g);
  return (words ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** Undefined unless the words start one of our hooks and do no more: a longer command is someone's own work. */
export function readHookCommand(words: string[]): HookCommand | undefined {
  const at = words.indexOf('hook');
  const program = at > 0 ? programOf(words.slice(0, at)) : undefined;
  const [hook, ...rest] = words.slice(at + 1);
  if (!program || !isHookName(hook)) return undefined;
  const command: HookCommand = { program, hook, agent: undefined, options: [] };
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, value] = /^(--[\w-]+)(?:=(.*))?$/.exec(word) ?? [];
    if (!name) return undefined;
    if (name === '--agent') command.agent = value ?? rest.shift();
    else command.options.push(word, ...(word === '--config' ? rest.splice(0, 1) : []));
  }
  return command;
}

const NODE = /(?:^|[/\\])node(?:\.exe)?$/i;
const SCRIPT = /(?:^|[/\\])drive-litter(?:\.cjs|\.cmd)?$/i;
const RUNNER =
  /^(?:(?:(?:.*[/\\])?npx(?:\.cmd|\.exe)?|bunx|pnpx|(?:npm|pnpm|yarn)(?: exec| dlx)?)(?: -y| --yes| --no| --no-install| --(?:prefer-)?offline| --)* )?drive-litter(?:\.cmd|@[\w.^~-]+)?$/i;
const REQUIRE = /^require\((process\.env\.\w+\+)?'([^']*)'\)$/;
const PROJECT_VARIABLE = /^\$\{?\w+_PROJECT_DIR\}?\//;

function programOf(words: string[]): Program | undefined {
  if (RUNNER.test(words.join(' '))) return { kind: 'runner', words };
  const [node = '', script = '', source = ''] = words.length === 1 ? ['node', ...words] : words;
  if (!NODE.test(node) && !/npx(?:\.exe)?$/i.test(node)) return undefined;
  if (words.length <= 2) return programAt(node, script);

  const [, projectVariable] = /^cwd=process\.env\.(\w+)/.exec(source) ?? [];
  if (words.slice(1).join(' ') === dependencyArguments(projectVariable).join(' ')) return { kind: 'dependency' };

  const [, variable, escaped] = (words.length === 4 && script === '-e' && REQUIRE.exec(source)) || [];
  const path = escaped?.replace(/\\u([\da-f]{4})/g, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  if (path === undefined) return undefined;
  return programAt(node, variable ? path.slice(1) : path.replace(/^drive-litter\//, 'node_modules/$&'));
}

function programAt(node: string, script: string): Program | undefined {
  if (!SCRIPT.test(script)) return undefined;
  if (/^(?:[a-z]:)?[/\\]/i.test(script)) return { kind: 'path', node, script };
  return { kind: 'relative', script: script.replace(PROJECT_VARIABLE, '') };
}
