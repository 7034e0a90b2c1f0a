// Git Bash converts our own arguments and variables too. It puts its own folder before a path that names no drive.
import { exists, type FileReader } from './file-system.ts';

/** `folder` is spelled as Git Bash passes it, with forward slashes. */
export function isGitBashFolder(files: FileReader, folder: string): boolean {
  return /^[a-z]:\/[^\\]+$/i.test(folder) && exists(files, `${folder.replace(/\/$/, '')}/usr/bin/msys-2.0.dll`);
}

const CONVERTED = /^((?:[\w.-]+=)?)([a-z]:\/.*)$/is;
const DEEPEST_FOLDER = 10;

/** An argument as it was typed, if Git Bash's folder was put before a path that is not in it. */
export function withoutGitBashFolder(files: FileReader, argument: string): string {
  const [, option = '', path = ''] = CONVERTED.exec(argument) ?? [];
  const slashes = [...path.matchAll(/\//g)].slice(1, DEEPEST_FOLDER);
  const end = slashes.find(({ index }) => isGitBashFolder(files, path.slice(0, index)))?.index;
  return end === undefined || exists(files, path) ? argument : option + path.slice(end);
}

/** WSL's and Cygwin's spellings of a drive are certain not to mean a place in Git Bash's folder. Others may. */
export function asTypedPath(files: FileReader, argument: string): string {
  if (!/\/(?:mnt|cygdrive)\/[a-z](?:\/|$)/i.test(argument)) return argument;
  const typed = withoutGitBashFolder(files, argument);
  return /^(?:[\w.-]+=)?\/(?:mnt|cygdrive)\/[a-z](?:\/|$)/i.test(typed) ? typed : argument;
}

/** Whether an argument has the marks of a conversion that cannot be undone: `D:/x` for `/d/x`, or `a\b;.c` for `a/b:.c`. */
export function mayBeConverted(env: NodeJS.ProcessEnv, argument: string): boolean {
  const converts = env.MSYSTEM !== undefined && env.MSYS_NO_PATHCONV === undefined;
  return converts && /(?:^-?\w?|[=:,@])[A-Z]:\/|\\[^;]*;(?:\.|[A-Z]:\\)|^[^;]*;[A-Z]:\\|^nul$/.test(argument);
}
