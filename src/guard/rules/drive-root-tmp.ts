import { readDrivePath, spell } from '../../paths/spellings.ts';
import { isAtOrBelow, onDrive } from '../../paths/windows-path.ts';
import { convertWithCygpath, replacePathStart } from '../corrections.ts';
import { allOf, type Correction, firstOf, replaceMatches, replaceSpan } from '../edits.ts';
import { actualPath, type PathUse, staysUnconverted, whyUnconverted } from '../paths/uses.ts';
import { type Hit, type Scene, shown } from '../rule.ts';
import { tempSinkOf } from '../sinks.ts';

const SINK = /^(?:[a-z]:|\/[a-z])?[/\\]+tmp(?=[/\\]|$)/i;

export function* driveRootTmp(scene: Scene): Iterable<Hit> {
  const { paths, context } = scene;
  // Whoever starts a session inside the sink has chosen to work there.
  const chosenFolder = SINK.test(context.cwd ?? '') ? context.cwd : undefined;
  for (const use of paths) {
    const [sink] = SINK.exec(use.path) ?? [];
    if (use.access !== 'write' || (!sink && (chosenFolder || !/tmp/i.test(`${use.cwd} ${use.path}`)))) continue;
    const isRooted = /^[/\\]tmp/i.test(use.path);
    const actual = actualPath(use, use.cwd ?? (isRooted ? onDrive('C') : undefined));
    if (!actual || !tempSinkOf(actual, context) || (chosenFolder && isAtOrBelow(chosenFolder, actual))) continue;
    const place = use.cwd || !isRooted ? shown(actual) : '\\tmp on the current drive';
    const cause = use.path.startsWith('/') && staysUnconverted(use) ? `, because ${whyUnconverted(use)}` : '';
    yield {
      span: use.span ?? use.word,
      message: `${shown(use.path)} would be written to ${place}${cause}. Nothing cleans that folder; use the real temp folder.`,
      correction: sink ? moveToTemp(use, sink, scene) : moveFolderToTemp(use, scene),
    };
  }
}

function moveToTemp(use: PathUse, sink: string, { shell, context }: Scene): Correction {
  const { word, handling, command } = use;
  const isCode = handling === 'inline-code';
  if (command?.shell === 'bash' && !isCode && handling !== 'suppressed' && sink !== '/tmp') {
    return allOf([replacePathStart(word, sink, '/tmp'), replaceMatches([word], /\\+(?=\w)/g, () => '/')]);
  }
  const temp = tempFolder(context.env);
  if (!command) return replaceSpan(word, (temp + use.path.slice(sink.length)).replaceAll('/', '\\'));
  if (command.shell === 'cmd') return replacePathStart(word, sink, '%TEMP%');
  const variable = shell === 'powershell' ? '$env:TEMP' : '$(cygpath -m /tmp)';
  // The backslashes in $env:TEMP would be escapes inside code.
  const mayExpand = command.shell === shell && !(isCode && shell === 'powershell');
  if (mayExpand && /^"[^"]*"$/.test(word.text) && word.text.includes(sink))
    return replacePathStart(word, sink, variable);
  if (mayExpand && /^('?)[\w/\\:. -]+\1$/.test(word.text) && word.text.replaceAll("'", '') === use.path) {
    return replaceSpan(word, `"${variable}${use.path.slice(sink.length).replaceAll('\\', '/')}"`);
  }
  return firstOf(replacePathStart(word, sink, temp), convertWithCygpath(word));
}

/** The write is relative, so it is the `cd` before it that must change. */
function moveFolderToTemp({ command }: PathUse, scene: Scene): Correction {
  return (source) =>
    scene.paths.flatMap((use) => {
      const [sink] = SINK.exec(use.path) ?? [];
      const isMove = use.command === command || /^(?:cd|pushd|\w+-location)$/.test(use.command?.program ?? '');
      return sink && isMove ? moveToTemp(use, sink, scene)(source) : [];
    });
}

/** For places where no shell would expand a variable. A path that would need quoting gives way to a local folder. */
function tempFolder({ TEMP = '' }: NodeJS.ProcessEnv): string {
  const folder = readDrivePath(TEMP)?.path;
  return folder && /^[\w:\\.~-]+$/.test(folder) && !SINK.test(folder) ? spell(folder, 'slash') : '.tmp';
}
