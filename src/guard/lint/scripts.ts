// Finds the files to lint, and tells how each is to be read.
import { extname, join, relative, sep } from 'node:path';
import { trackedFiles } from '../../git/files.ts';
import type { Environment } from '../../host/environment.ts';
import { UserError } from '../../host/errors.ts';
import { diskReader, entryAt } from '../../host/file-system.ts';
import { type Git, GitError } from '../../host/git.ts';
import { findTypedPath } from '../../host/locate.ts';
import { decodeText } from '../../host/text-file.ts';
import type { Shell } from '../../shell/model.ts';
import { localDisks } from '../local-context.ts';

export interface ScriptFile {
  /** From the current folder, with forward slashes. */
  file: string;
  hostPath: string;
  format: Shell | 'workflow' | 'markdown' | 'npm';
  /** The user named it, so it is an error if it cannot be read in its format. */
  isNamed?: boolean;
}

const WORKFLOW = /(?:^|\/)(?:\.github\/workflows\/[^/]+|action)\.ya?ml$/i;

const PACKAGE = /[/\\]package\.json$/i;

/** Husky runs these with sh, so they need no `#!` line. */
const HUSKY_HOOK = /[/\\]\.husky[/\\][a-z-]+$/i;

/** The pages that coding agents take as instructions: rules, skills, commands and prompts. */
const INSTRUCTIONS =
  /\/(?:(?:agents|claude|gemini)(?:\.\w+)?\.md|skill\.md|[^/]*[.-](?:instructions|prompt|agent)\.md|\.\w+\/(?:agents?|commands?|prompts|rules|skills)\/.*\.mdc?)$/i;

export interface ScriptSearch {
  /** The shell of the files that are named. */
  shell?: Shell | undefined;
  /** Whether a search also finds workflows, npm's scripts, Husky's hooks and agents' instructions. */
  all?: boolean | undefined;
}

export async function trackedScripts(cwd: string, git: Git, { all }: ScriptSearch): Promise<ScriptFile[]> {
  try {
    const names = new Set(await trackedFiles(git, { cwd, searchUpwards: true }));
    return [...names].flatMap((name) => asScript(join(cwd, name), cwd, all));
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new UserError(`Cannot list the tracked scripts: ${error.message}`, 'Name the files or folders to lint.');
  }
}

/** A folder is searched for scripts. A file is taken for one, in Bash unless something says otherwise. */
export function scriptsAt(
  paths: readonly string[],
  environment: Environment,
  { shell, all }: ScriptSearch,
): ScriptFile[] {
  const { cwd } = environment;
  const scripts = paths.flatMap((path) => {
    const hostPath = findTypedPath(localDisks(environment, diskReader), path, cwd);
    const stats = diskReader.statSync(hostPath);
    if (stats.isDirectory()) return filesBelow(hostPath).flatMap((below) => asScript(below, cwd, all));
    if (!stats.isFile()) throw new UserError(`${path} is not a file or a folder`);
    if (!shell && /\.(?:bat|cmd)$/i.test(hostPath)) {
      throw new UserError(`${path} is a batch file`, 'Only Bash and PowerShell scripts can be linted.');
    }
    const format = shell ?? formatOf(hostPath, true);
    if (!format && /\.json[c5]?$/i.test(hostPath)) {
      throw new UserError(`${path} is not a script`, 'Of JSON files, only a package.json can be linted.');
    }
    return { file: shownFrom(cwd, hostPath), hostPath, format: format ?? 'bash', isNamed: true };
  });
  return [...new Map(scripts.map((script) => [script.hostPath, script])).values()];
}

function filesBelow(folder: string): string[] {
  return diskReader
    .readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== '.git' && name !== 'node_modules')
    .sort((left, right) => (left.name < right.name ? -1 : 1))
    .flatMap((entry) => (entry.isDirectory() ? filesBelow(join(folder, entry.name)) : join(folder, entry.name)));
}

/** None for a link, or for a tracked file that has been deleted. */
function asScript(hostPath: string, cwd: string, all = false): ScriptFile[] {
  const slashed = hostPath.replaceAll(sep, '/');
  const isWanted =
    /^(?:|\.(?:ba)?sh|\.psm?1)$/i.test(extname(hostPath)) ||
    (all && [WORKFLOW, INSTRUCTIONS, PACKAGE].some((pattern) => pattern.test(slashed)));
  const format = isWanted && entryAt(diskReader, hostPath)?.isFile() && formatOf(hostPath, all);
  return format ? [{ file: shownFrom(cwd, hostPath), hostPath, format }] : [];
}

function shownFrom(cwd: string, hostPath: string): string {
  return relative(cwd, hostPath).replaceAll(sep, '/');
}

function formatOf(hostPath: string, withHusky: boolean): ScriptFile['format'] | undefined {
  if (PACKAGE.test(hostPath)) return 'npm';
  if (withHusky && HUSKY_HOOK.test(hostPath)) return 'bash';
  if (/\.ya?ml$/i.test(hostPath)) return 'workflow';
  if (/\.(?:mdc?|markdown)$/i.test(hostPath)) return 'markdown';
  if (/\.psm?1$/i.test(hostPath)) return 'powershell';
  if (/\.(?:(?:ba)?sh|bashrc|(?:bash_)?profile)$/i.test(hostPath)) return 'bash';
  const [, interpreter] = /^#!.*\b(bash|dash|sh|pwsh)\b/.exec(startOf(hostPath)) ?? [];
  return interpreter === undefined ? undefined : interpreter === 'pwsh' ? 'powershell' : 'bash';
}

function startOf(hostPath: string): string {
  const bytes = Buffer.alloc(256);
  const descriptor = diskReader.openSync(hostPath, 'r');
  try {
    return decodeText(bytes.subarray(0, diskReader.readSync(descriptor, bytes)));
  } finally {
    diskReader.closeSync(descriptor);
  }
}
