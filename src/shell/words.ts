import { readDrivePath } from '../paths/spellings.ts';
import { letterOf, normalizeOnDrive, type WindowsPath } from '../paths/windows-path.ts';
import { type Dialect, isKnown, type Span, type Word } from './model.ts';

/** `C:\Git\cmd\GIT.EXE` is `git`. */
export function programName(path: string): string {
  const file = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  return file.toLowerCase().replace(/\.(?:exe|cmd|bat|com)$/, '');
}

/** The words as one, a space apart, as `eval` and `cmd /c` take them. */
export function joinWords(words: readonly Word[]): Word | undefined {
  const [first] = words;
  const last = words.at(-1);
  if (!first || !last || words.length === 1) return first;
  return {
    start: first.start,
    end: last.end,
    text: words.map(({ text }) => text).join(' '),
    value: words.map(({ value }) => value).join(' '),
    expands: words.some(({ expands }) => expands),
    unset: words.flatMap(({ unset = [] }) => unset),
    origins: words.flatMap(({ origins = [] }) => origins),
  };
}

export function spanOf({ start, end, text }: Span): Span {
  return { start, end, text };
}

/** Commands that change to a folder which they look up, as zoxide's and autojump's do. */
export const FOLDER_JUMPERS: readonly string[] = ['z', 'zi', 'j', 'jc', 'zz', 'cdi', 'workon'];

const LONGEST_PATH = 4096;

/** Where a shell itself takes a path to be, as for `cd`. Only Bash reads `/d/x` as `D:\x`. */
export function resolvePath(shell: Dialect, path: string, cwd: WindowsPath | undefined): WindowsPath | undefined {
  if (!isKnown(path) || path.length + (cwd?.length ?? 0) > LONGEST_PATH) return undefined;
  const spelled = readDrivePath(path);
  if (spelled && (!path.startsWith('/') || (shell === 'bash' && spelled.spelling === 'msys'))) return spelled.path;
  if (!cwd || /^(?:[/\\]{2}|~|\w+:)/.test(path) || (shell === 'bash' && path.startsWith('/'))) return undefined;
  return normalizeOnDrive(letterOf(cwd), /^[/\\]/.test(path) ? path : `${cwd.slice(3)}\\${path}`);
}
