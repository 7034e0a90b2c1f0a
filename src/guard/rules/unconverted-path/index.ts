import { win32 } from 'node:path';
import { MOUNT_ROOT_VARIABLE } from '../../../host/drive-source.ts';
import { posixDrivePrefix } from '../../../paths/phantom.ts';
import { readDrivePath, spell } from '../../../paths/spellings.ts';
import {
  isAtOrBelow,
  joinWindows,
  letterOf,
  onDrive,
  sameName,
  segmentsOf,
  type WindowsPath,
} from '../../../paths/windows-path.ts';
import type { Dialect } from '../../../shell/model.ts';
import type { GuardContext } from '../../context.ts';
import { convertWithCygpath, replacePathStart } from '../../corrections.ts';
import { type Correction, firstOf, replaceSpan } from '../../edits.ts';
import { readFromTemp } from '../../move-to-temp.ts';
import { actualPath, intendedPath, type PathUse, staysUnconverted, whyUnconverted } from '../../paths/uses.ts';
import { type Analysis, type Hit, type Rule, shown } from '../../rule.ts';
import { isIgnored, phantomOf } from '../../sinks.ts';
import { belowGitFolder } from './below-git-folder.ts';
import { phantomStart } from './phantom-start.ts';

export const unconvertedPath: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: '/d/x or /home/x reaching a Windows program as it is (a read only warns)',
  check,
  respellings: { bash: ['drive-path', 'wsl-path'], powershell: ['drive-path'] },
};

function* check(analysis: Analysis): Iterable<Hit> {
  const { paths, context } = analysis;
  const writtenToTemp = new Set<string>();
  yield* phantomStart(analysis);
  for (const use of paths) {
    const { path, access } = use;
    if (!staysUnconverted(use)) {
      if (path.startsWith('/') && !context.linuxDrives && !isHostPath(use, context))
        yield* belowGitFolder(use, context);
      if (access === 'write' && path.startsWith('/tmp/')) writtenToTemp.add(path);
      continue;
    }
    const isRooted = path.startsWith('/') || path.startsWith('\\');
    if ((!isRooted && use.command) || isHostPath(use, context)) continue;
    const intended = intendedPath(use);
    if (intended) yield* onDrivePath(use, intended, analysis);
    // Under WSL a path on no drive is a real one.
    else if (context.linuxDrives && use.command?.shell === 'bash') continue;
    else if (path.startsWith('/tmp/')) yield* inBashTemp(use, writtenToTemp, analysis);
    else if (path.startsWith('/')) yield* onNoDrive(use, context);
    else if (!use.command) yield* alreadyResolved(use, context);
  }
}

/** Under WSL the mount root is `/mnt`, and `/mnt/d/x` is the drive's real name. */
function isHostPath({ path }: PathUse, { env }: GuardContext): boolean {
  const mountRoot = env[MOUNT_ROOT_VARIABLE]?.replace(/\/$/, '');
  return Boolean(mountRoot) && path.startsWith(`${mountRoot}/`);
}

function describe(use: PathUse, isWritten: boolean): string {
  const place = actualPath(use) ?? `${use.path.replaceAll('/', '\\')} on the current drive`;
  const what = use.variable ? `${shown(use.path)} in ${shown(use.variable)}` : shown(use.path);
  return `${what} would ${isWritten ? 'be written to' : 'be looked for at'} ${shown(place)}, because ${whyUnconverted(use)}.`;
}

function* onDrivePath(use: PathUse, intended: WindowsPath, { context, shell }: Analysis): Iterable<Hit> {
  const { disk } = context;
  const { path, word, command, access, uncertainty } = use;
  const actual = actualPath(use);
  if (!disk.isMounted(letterOf(intended)) || (actual && isIgnored(actual, context))) return;
  const folder = win32.dirname(intended);
  // A name such as /c/key may be a route, or mean something to a service, and C:\ exists everywhere.
  const hasFolder = (): boolean => segmentsOf(folder).length > 0 && disk.isFolder(folder);
  if (uncertainty === 'may-be-text' && !hasFolder()) return;
  // Nobody reads a file that is not there, so it is an output.
  const isNew = (): boolean =>
    !intended.includes('*') && hasFolder() && !disk.exists(intended) && !(actual && disk.exists(actual));
  const isWritten = access === 'write' || (uncertainty !== undefined && access === 'read' && isNew());
  const spelled = path.replace(posixDrivePrefix(path) ?? '', `${letterOf(intended)}:`);
  // It is typed out and only read, and only the place that was meant exists.
  const isSure =
    command !== undefined &&
    command.shell !== 'cmd' &&
    access === 'read' &&
    uncertainty !== 'may-be-text' &&
    segmentsOf(intended).length > 0 &&
    word.text.includes(path) &&
    disk.exists(intended) &&
    !disk.exists(actual ?? '');
  yield {
    span: use.span ?? use.word,
    onlyWarns: !isWritten || uncertainty === 'may-be-text' || command?.program === 'perl',
    message: `${describe(use, isWritten)} Write it as ${shown(spell(intended, 'slash'))}.`,
    correction: isSure ? replacePathStart(word, path, spelled) : respell(use, intended, shell),
    respelling: isSure ? { kind: 'drive-path', of: command } : undefined,
  };
}

function respell(use: PathUse, intended: WindowsPath, outermost: Dialect | undefined): Correction {
  const { path, word, command } = use;
  if (!command) return replaceSpan(word, intended);
  const start = firstOf(
    replacePathStart(word, posixDrivePrefix(path) ?? path, `${letterOf(intended)}:`),
    convertWithCygpath(word),
  );
  if (command.shell !== 'cmd') return start;
  // cmd's own commands take a slash for a switch.
  return firstOf(
    replacePathStart(word, path, outermost === 'bash' ? intended.replaceAll('\\', '\\\\') : intended),
    start,
  );
}

/** Git Bash's `/tmp` is the user's temp folder, and a native program's is at the drive's root. */
function* inBashTemp(use: PathUse, written: ReadonlySet<string>, analysis: Analysis): Iterable<Hit> {
  const { disk, env, temp = readDrivePath(env.TEMP ?? '')?.path } = analysis.context;
  const isThere = (): boolean =>
    temp !== undefined &&
    disk.exists(joinWindows(temp, ...use.path.split('/').slice(2))) &&
    !disk.exists(actualPath(use) ?? '');
  if (use.access !== 'read' || !(written.has(use.path) || isThere())) return;
  yield {
    span: use.span ?? use.word,
    onlyWarns: true,
    message: `${describe(use, false)} Git Bash's /tmp, where it was written, is the real temp folder.`,
    correction: readFromTemp(use, analysis),
  };
}

/** Windows has none of these at a root, so a folder of that name there is litter already. */
const POSIX_FOLDERS = /^(?:home|root|var|usr|etc|run|srv|mnt|path)$/;
const CONTAINER_FOLDERS = /^(?:workspaces?|app|repo|project|src|code|work|testbed|opt|data|outputs?)$/;
const WINDOWS_FOLDERS = /^(?:users|windows|programdata|program files.*|temp|inetpub)$/i;

/** `/home/me/x` and the like, which name no drive. */
function* onNoDrive(use: PathUse, context: GuardContext): Iterable<Hit> {
  const { path, access, cwd, handling, uncertainty } = use;
  const [, top = '', below] = path.split('/', 3);
  // To a native program a single name may be a switch.
  const mayBeSwitch =
    below === undefined && use.command !== undefined && !use.isRedirect && !use.command.program.includes('-');
  if (access !== 'write' || mayBeSwitch || !/^[\w.][\w .-]+$/.test(top) || /^(?:tmp|dev|proc|\.\.)$/i.test(top)) return;
  const root = onDrive(letterOf(cwd ?? 'C'), top);
  const isLivedIn = [context.cwd, context.home].some((folder) => folder && isAtOrBelow(root, folder));
  const isDeliberate = WINDOWS_FOLDERS.test(top) || (!POSIX_FOLDERS.test(top) && context.disk.isFolder(root));
  if (isLivedIn || isDeliberate || isIgnored(actualPath(use) ?? root, context)) return;
  // In code, and for a program that is not listed, the path may be a URL's or another machine's.
  const isUsual = POSIX_FOLDERS.test(top) || CONTAINER_FOLDERS.test(top);
  const meant = likelyPlace(path, context);
  yield {
    span: use.span ?? use.word,
    onlyWarns: uncertainty !== undefined || (handling === 'inline-code' && !isUsual),
    message: `${describe(use, true)} Use a path in the project, or one that starts with a drive letter.`,
    correction: meant && moveStart(use, ...meant),
  };
}

/** The start of a path that stands for the project or the home folder, and that folder. */
function likelyPlace(path: string, { cwd, home }: GuardContext): [start: string, WindowsPath] | undefined {
  const names = path.split('/', 6);
  const projectAt = cwd ? names.slice(0, -1).findIndex((name) => name && sameName(name, win32.basename(cwd))) : -1;
  if (cwd && projectAt > 0) return [names.slice(0, projectAt + 1).join('/'), cwd];
  const homeStart = /^\/(?:home\/[^/]+|root)(?=\/)/.exec(path)?.[0];
  if (homeStart) return home ? [homeStart, home] : undefined;
  return cwd && /^\/(?:workspace|app|repo|project|testbed)\//.test(path) ? [`/${names[1]}`, cwd] : undefined;
}

function moveStart({ path, word, command, cwd }: PathUse, start: string, folder: WindowsPath): Correction | undefined {
  if (!command) return replaceSpan(word, joinWindows(folder, ...path.slice(start.length + 1).split('/')));
  const spelled = folder === cwd ? '.' : spell(folder, 'slash');
  // One that would need quoting cannot go into just any word, and cmd would take its slashes for switches.
  return /^[\w:/.-]+$/.test(spelled) && command.shell !== 'cmd' ? replacePathStart(word, start, spelled) : undefined;
}

/** An agent may resolve `/d/x` to `C:\d\x` before any hook sees it. Only the disk tells that from a real `C:\d`. */
function* alreadyResolved(use: PathUse, context: GuardContext): Iterable<Hit> {
  const actual = actualPath(use);
  const phantom = actual && phantomOf(actual, context);
  if (!phantom || (context.cwd && isAtOrBelow(phantom.root, context.cwd))) return;
  if (!context.disk.isFolder(win32.dirname(phantom.intended))) return;
  yield {
    span: use.word,
    message:
      `${shown(actual)} looks like a Git Bash path that was never converted: the folder of ` +
      `${shown(phantom.intended)} exists. Write there instead.`,
    correction: replaceSpan(use.word, phantom.intended),
  };
}
