// A rooted path that names no drive to Git Bash, which takes it for one below its own install folder. A script may be
// for WSL or Linux, so only the disk can show that another place was meant.
import { win32 } from 'node:path';
import { posixDrivePrefix } from '../../../paths/phantom.ts';
import { spell } from '../../../paths/spellings.ts';
import { letterOf, normalizeOnDrive, segmentsOf } from '../../../paths/windows-path.ts';
import type { GuardContext } from '../../context.ts';
import { replacePathStart } from '../../corrections.ts';
import { OWN_FOLDER } from '../../paths/foreign-arguments.ts';
import { intendedPath, type PathUse } from '../../paths/uses.ts';
import { type Hit, shown } from '../../rule.ts';

export function* belowGitFolder(use: PathUse, { disk }: GuardContext): Iterable<Hit> {
  const { path, word, command, access, handling, cwd, uncertainty } = use;
  const prefix = posixDrivePrefix(path);
  // A test of whether the path exists is how a script finds out where it runs.
  if (command?.shell !== 'bash' || /^(?:\[|test)$/.test(command.program) || uncertainty === 'may-be-text') return;
  if (prefix?.length === 2 || OWN_FOLDER.test(path) || !/^\/[\w.-]{2,}\/./.test(path)) return;
  const meant = prefix ? intendedPath(use) : cwd && normalizeOnDrive(letterOf(cwd), path);
  if (!meant) return;
  const exists = disk.exists(meant);
  if (
    !exists &&
    !(segmentsOf(meant).length > 1 && disk.isFolder(win32.dirname(meant)) && (prefix || access === 'write'))
  )
    return;

  // `C:/x` suits a native program whether or not it is converted, but to tar it names a host.
  const spelling = handling === 'understood' ? 'msys' : 'slash';
  const drive = spelling === 'msys' ? `/${letterOf(meant).toLowerCase()}` : `${letterOf(meant)}:`;
  const typed = word.text.includes(path) ? path : (prefix ?? path.split('/', 2).join('/'));
  // A command whose output is thrown away is such a test too, and its answer must not change.
  const isTest = command.redirects.some(({ isStdout, target }) => isStdout && /nul/i.test(target.value));
  const isSure = prefix !== undefined && exists && access === 'read' && typed === path && !isTest;
  yield {
    span: word,
    onlyWarns: true,
    message: `Git Bash takes ${shown(path)} for a path below its own install folder. Write it as ${shown(spell(meant, spelling))}.`,
    correction: replacePathStart(word, typed, drive + typed.slice(prefix?.length ?? 0)),
    respelling: isSure ? { kind: 'wsl-path', of: command } : undefined,
  };
}
