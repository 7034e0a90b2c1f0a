// Finds the scripts to lint, and tells which shell each is for.
import { closeSync, openSync, readSync } from 'node:fs';
import { extname, join, relative, sep } from 'node:path';
import type { Environment } from '../../host/environment.ts';
import { UserError } from '../../host/errors.ts';
import { diskReader, entryAt } from '../../host/file-system.ts';
import { type Git, GitError, recordsOf } from '../../host/git.ts';
import { findTypedPath } from '../../host/locate.ts';
import { decodeText } from '../../host/text.ts';
import type { Shell } from '../../shell/model.ts';
import { localDisks } from '../local-context.ts';

export interface ScriptFile {
  /** From the current folder, with forward slashes. */
  file: string;
  hostPath: string;
  shell: Shell;
}

export async function trackedScripts(cwd: string, git: Git): Promise<ScriptFile[]> {
  try {
    const names = new Set(recordsOf(await git(['ls-files', '-z'], { cwd, searchUpwards: true }), '\0'));
    return [...names].flatMap((name) => asScript(join(cwd, name), cwd));
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new UserError(`Cannot list the tracked scripts: ${error.message}`, 'Name the files or folders to lint.');
  }
}

/** A folder is searched for scripts. A file is taken for one, in Bash unless something says otherwise. */
export function scriptsAt(paths: readonly string[], environment: Environment, shell?: Shell): ScriptFile[] {
  const { cwd } = environment;
  const scripts = paths.flatMap((path) => {
    const hostPath = findTypedPath(localDisks(environment, diskReader), path, cwd);
    const stats = diskReader.statSync(hostPath);
    if (stats.isDirectory()) return filesBelow(hostPath).flatMap((below) => asScript(below, cwd));
    if (!stats.isFile()) throw new UserError(`${path} is not a file or a folder`);
    if (!shell && /\.(?:bat|cmd)$/i.test(hostPath)) {
      throw new UserError(`${path} is a batch file`, 'Only Bash and PowerShell scripts can be linted.');
    }
    return { file: shownFrom(cwd, hostPath), hostPath, shell: shell ?? shellOf(hostPath) ?? 'bash' };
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
function asScript(hostPath: string, cwd: string): ScriptFile[] {
  const mayBeScript = /^(?:|\.(?:ba)?sh|\.psm?1)$/i.test(extname(hostPath));
  const shell = mayBeScript && entryAt(diskReader, hostPath)?.isFile() && shellOf(hostPath);
  return shell ? [{ file: shownFrom(cwd, hostPath), hostPath, shell }] : [];
}

function shownFrom(cwd: string, hostPath: string): string {
  return relative(cwd, hostPath).replaceAll(sep, '/');
}

function shellOf(hostPath: string): Shell | undefined {
  if (/\.psm?1$/i.test(hostPath)) return 'powershell';
  if (/\.(?:(?:ba)?sh|bashrc|(?:bash_)?profile)$/i.test(hostPath)) return 'bash';
  const [, interpreter] = /^#!.*\b(bash|dash|sh|pwsh)\b/.exec(startOf(hostPath)) ?? [];
  return interpreter === undefined ? undefined : interpreter === 'pwsh' ? 'powershell' : 'bash';
}

function startOf(hostPath: string): string {
  const bytes = Buffer.alloc(256);
  const descriptor = openSync(hostPath, 'r');
  try {
    return decodeText(bytes.subarray(0, readSync(descriptor, bytes)));
  } finally {
    closeSync(descriptor);
  }
}
