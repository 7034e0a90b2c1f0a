// A path as a native Windows program needs it.
import { dirname } from 'node:path';
import { readDrivePath } from '../paths/spellings.ts';
import { type Environment, homeFolder } from './environment.ts';
import { causeOf, errorCode, UserError } from './errors.ts';

/** Resolves to the Windows form of a path inside Git Bash's own root, such as `/usr/bin`. */
export type Cygpath = (path: string) => Promise<string>;

const UNC_PATH = /^[/\\]{2}[^/\\]+[/\\][^/\\]/;

/** With backslashes. A relative path stays relative; one that cannot be converted is a UserError. */
export async function toWindowsForm(text: string, environment: Environment, cygpath: Cygpath): Promise<string> {
  const expanded = expandKnownFolder(text, environment);
  const absolute = absoluteForm(expanded);
  if (absolute) return absolute;
  if (/^[a-z]:/i.test(text)) {
    throw new UserError(
      `${text} has no slash after its drive`,
      'Bash drops unquoted backslashes: write the path with forward slashes.',
    );
  }
  if (text.startsWith('\\')) throw new UserError(`${text} names no drive`);
  if (!text.startsWith('/')) return text.replaceAll('/', '\\');
  const answer = await cygpath(text);
  const converted = answer.startsWith('/') ? undefined : absoluteForm(answer);
  if (!converted) throw new UserError(`cygpath did not convert ${text}`);
  return converted;
}

function expandKnownFolder(text: string, environment: Environment): string {
  const [, name, rest = ''] = /^(\/tmp|~)([/\\].*)?$/s.exec(text) ?? [];
  // Above /tmp lies Git Bash's root, not the parent of %TEMP%.
  if (!name || (name === '/tmp' && rest.split(/[/\\]/).includes('..'))) return text;
  const folder = name === '~' ? homeFolder(environment) : environment.env.TEMP;
  return folder && absoluteForm(folder) ? folder.replace(/[/\\]$/, '') + rest : text;
}

function absoluteForm(text: string): string | undefined {
  const path = readDrivePath(text)?.path;
  if (!path) return UNC_PATH.test(text) ? text.replaceAll('/', '\\') : undefined;
  // To cp and rsync a trailing slash means something.
  return /[/\\]$/.test(text) && !path.endsWith('\\') ? `${path}\\` : path;
}

export async function askCygpath(path: string): Promise<string> {
  const { execFileSync } = await import('node:child_process');
  try {
    // The path goes in on stdin, since an MSYS program expands wildcards and quotes in its arguments.
    return execFileSync('cygpath', ['--windows', '--codepage', 'UTF8', '--file', '-'], {
      input: `${path}\n`,
      // Windows looks for a program in the current folder first, and that may be anyone's checkout.
      cwd: dirname(process.execPath),
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: 10_000,
      windowsHide: true,
    }).replace(/\r?\n$/, '');
  } catch (error) {
    const cause = errorCode(error) === 'ENOENT' ? 'it is not on the PATH' : `it failed: ${causeOf(error)}`;
    throw new UserError(`Only cygpath knows where ${path} is, and ${cause}`, 'Run this from Git Bash.');
  }
}
