import { win32 } from 'node:path';
import { MOUNT_ROOT_VARIABLE } from '../../host/drive-source.ts';
import { spell } from '../../paths/spellings.ts';
import { isAtOrBelow, letterOf, type WindowsPath } from '../../paths/windows-path.ts';
import type { Dialect } from '../../shell/model.ts';
import type { GuardContext } from '../context.ts';
import { convertWithCygpath, replacePathStart } from '../corrections.ts';
import { type Correction, firstOf, replaceSpan } from '../edits.ts';
import {
  actualPath,
  drivePrefixOf,
  intendedPath,
  type PathUse,
  staysUnconverted,
  whyUnconverted,
} from '../paths/uses.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';
import { isIgnored, phantomOf } from '../sinks.ts';

export const unconvertedPath: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: '/d/x reaching a Windows program as it is (a read only warns)',
  check,
};

function* check(analysis: Analysis): Iterable<Hit> {
  const { paths, context } = analysis;
  for (const use of paths) {
    if (!staysUnconverted(use) || isHostPath(use, context)) continue;
    const intended = intendedPath(use);
    if (intended) yield* asTyped(use, intended, analysis);
    else if (use.handling === 'file-tool') yield* alreadyResolved(use, context);
  }
}

/** Under WSL the mount root is `/mnt`, and `/mnt/d/x` is the drive's real name. */
function isHostPath({ path }: PathUse, { env }: GuardContext): boolean {
  const mountRoot = env[MOUNT_ROOT_VARIABLE]?.replace(/\/$/, '');
  return Boolean(mountRoot) && path.startsWith(`${mountRoot}/`);
}

function* asTyped(use: PathUse, intended: WindowsPath, { context, shell }: Analysis): Iterable<Hit> {
  const { path, word, access } = use;
  const actual = actualPath(use);
  if (!context.disk.isMounted(letterOf(intended)) || (actual && isIgnored(actual, context))) return;
  const place = actual ?? `${path.replaceAll('/', '\\')} on the current drive`;
  yield {
    span: use.span ?? word,
    onlyWarns: access !== 'write',
    message:
      `${shown(path)} would ${access === 'write' ? 'be written to' : 'be looked for at'} ${shown(place)}, because ` +
      `${whyUnconverted(use)}. Write it as ${shown(spell(intended, 'slash'))}.`,
    correction: respell(use, intended, shell),
  };
}

function respell(use: PathUse, intended: WindowsPath, outermost: Dialect | undefined): Correction {
  const { path, word, command } = use;
  if (!command) return replaceSpan(word, intended);
  const start = firstOf(
    replacePathStart(word, drivePrefixOf(use) ?? path, `${letterOf(intended)}:`),
    convertWithCygpath(word),
  );
  if (command.shell !== 'cmd') return start;
  // cmd's own commands take a slash for a switch.
  return firstOf(
    replacePathStart(word, path, outermost === 'bash' ? intended.replaceAll('\\', '\\\\') : intended),
    start,
  );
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
