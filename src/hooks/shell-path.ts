import { resolve } from 'node:path';
import type { Environment } from '../host/environment.ts';
import { readDrivePath } from '../paths/spellings.ts';

/** The file that a variable such as BASH_ENV names. On Windows its value may be in Git Bash's spelling. */
export function shellPathOnHost(path: string, { cwd, platform }: Environment): string {
  return resolve(cwd, (platform === 'win32' && readDrivePath(path)?.path) || path);
}
