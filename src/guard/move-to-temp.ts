// Corrects a write to C:\tmp into one to the user's temp folder, in whichever spelling its reader understands.
import { readDrivePath, spell } from '../paths/spellings.ts';
import { convertWithCygpath, replacePathStart } from './corrections.ts';
import { allOf, type Correction, firstOf, replaceMatches, replaceSpan } from './edits.ts';
import { type PathUse, staysUnconverted } from './paths/uses.ts';
import type { Analysis } from './rule.ts';

/** The start of a path that names a `tmp` at some root. */
export const ROOT_TMP = /^(?:[a-z]:|\/[a-z])?[/\\]+tmp(?=[/\\]|$)/i;
const RELATIVE_TMP = /^(?:\.\.?[/\\])*tmp(?=[/\\]|$)/i;
const LOCAL_TEMP = '.tmp';
const CHANGES_FOLDER = /^(?:cd|pushd|\w+-location)$/;

/** The reads of the same path move with the write, and so does a `cd` or `git -C` that led there. */
export function moveToTemp(write: PathUse, analysis: Analysis): Correction {
  const movesToo = (use: PathUse): boolean => {
    const { path, command } = use;
    const isRelated =
      path.startsWith(write.path) || command === write.command || CHANGES_FOLDER.test(command?.program ?? '');
    return isRelated && ROOT_TMP.test(path) && (!path.startsWith('/tmp') || staysUnconverted(use));
  };
  return (source) => [write, ...analysis.paths.filter(movesToo)].flatMap((use) => respell(use, analysis)(source));
}

/** For a read of a `/tmp` that stays unconverted, of what Git Bash wrote to its own. */
export function readFromTemp(read: PathUse, analysis: Analysis): Correction {
  // The local folder that a write can fall back on would not hold the file.
  return (source) => respell(read, analysis)(source).filter(({ text }) => !text.startsWith(LOCAL_TEMP));
}

function respell({ path, word, handling, command }: PathUse, { shell, isShellGuessed, context }: Analysis): Correction {
  const [sink] = ROOT_TMP.exec(path) ?? RELATIVE_TMP.exec(path) ?? [];
  if (!sink) return () => [];
  const rest = path.slice(sink.length).replaceAll('\\', '/');
  const folder = tempFolder(context.env);
  if (!command) return replaceSpan(word, (folder + rest).replaceAll('/', '\\'));

  if (command.shell === 'cmd') {
    const beforeConversion = sink.replace(/^(\w):/, (_, letter: string) => `/${letter.toLowerCase()}`);
    return firstOf(...[sink, beforeConversion].map((typed) => replacePathStart(word, typed, '%TEMP%')));
  }

  const isCode = handling === 'inline-code';
  if (command.shell === 'bash' && !isCode && handling !== 'suppressed' && sink !== '/tmp') {
    return allOf([replacePathStart(word, sink, '/tmp'), replaceMatches([word], /\\+(?=\w)/g, () => '/')]);
  }

  // The backslashes in $env:TEMP would be escapes inside code, and no other shell would expand it.
  if (command.shell === shell && !((isCode || isShellGuessed) && shell === 'powershell')) {
    const expansion = shell === 'powershell' ? '$env:TEMP' : '$(cygpath -m /tmp)';
    if (/^"[^"]*"$/.test(word.text) && word.text.includes(sink)) return replacePathStart(word, sink, expansion);
    const isPlainPath = /^[\w/\\:. -]+$/.test(path) && (word.text === path || word.text === `'${path}'`);
    if (isPlainPath) return replaceSpan(word, `"${expansion}${rest}"`);
  }
  return firstOf(replacePathStart(word, sink, folder), convertWithCygpath(word));
}

/** For places where no shell would expand a variable. A path that would need quoting gives way to a local folder. */
function tempFolder({ TEMP = '' }: NodeJS.ProcessEnv): string {
  const folder = readDrivePath(TEMP)?.path;
  return folder && /^[\w:\\.~-]+$/.test(folder) && !ROOT_TMP.test(folder) ? spell(folder, 'slash') : LOCAL_TEMP;
}
