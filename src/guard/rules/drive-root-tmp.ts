import { isAtOrBelow, onDrive } from '../../paths/windows-path.ts';
import { moveToTemp, ROOT_TMP } from '../move-to-temp.ts';
import { actualPath, staysUnconverted, whyUnconverted } from '../paths/uses.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';
import { tempSinkOf } from '../sinks.ts';

export const driveRootTmp: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: 'A write to C:\\tmp, or to a /tmp that is not converted',
  check,
};

function* check(analysis: Analysis): Iterable<Hit> {
  const { paths, context } = analysis;
  // Whoever starts a session inside the sink has chosen to work there.
  const chosenFolder = ROOT_TMP.test(context.cwd ?? '') ? context.cwd : undefined;
  for (const use of paths) {
    if (use.access !== 'write' || (chosenFolder && !ROOT_TMP.test(use.path))) continue;
    // Whichever drive is current, a rooted `/tmp` is its sink.
    const isRooted = /^[/\\]tmp/i.test(use.path);
    const actual = actualPath(use, use.cwd ?? (isRooted ? onDrive('C') : undefined));
    if (!actual || !tempSinkOf(actual, context) || (chosenFolder && isAtOrBelow(chosenFolder, actual))) continue;
    const place = use.cwd || !isRooted ? shown(actual) : '\\tmp on the current drive';
    const cause = use.path.startsWith('/') && staysUnconverted(use) ? `, because ${whyUnconverted(use)}` : '';
    yield {
      span: use.span ?? use.word,
      onlyWarns: use.command?.program === 'perl' && use.handling === 'inline-code' && use.path.startsWith('/'),
      message: `${use.path === '.' ? 'Files' : shown(use.path)} would be written to ${place}${cause}. Nothing cleans that folder; use the real temp folder.`,
      correction: moveToTemp(use, analysis),
    };
  }
}
