import { sourcesOf } from '../corrections.ts';
import { type Correction, replaceMatches } from '../edits.ts';
import { flattenedPath, type PathUse } from '../paths/uses.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';

export const backslashPath: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: 'An unquoted C:\\x in Bash (a read only warns)',
  check,
};

/** Not the backslash that escapes a space or a bracket, which is meant. One before the last space ends a folder. */
const SEPARATOR = /\\\\?(?![\s()&'"])|\\(?= $)/g;

function* check({ paths }: Analysis): Iterable<Hit> {
  for (const use of paths) {
    const typed = flattenedPath(use);
    if (!typed) continue;
    yield {
      span: use.word,
      onlyWarns: use.access !== 'write',
      message:
        `Bash drops unquoted backslashes, so ${shown(typed)} would arrive as ${shown(use.path)}, ` +
        'a name in the current folder. Use forward slashes, or quote it.',
      correction: (source) => withSlashes(use, paths)(source),
    };
  }
}

/** The command's relative paths lose their backslashes too, and the corrected command must not keep that fault. */
function withSlashes({ command }: PathUse, paths: readonly PathUse[]): Correction {
  const flattened = paths.filter((use) => use.command === command && use.word.withBackslashes);
  return replaceMatches(
    flattened.flatMap(({ word }) => sourcesOf(word)),
    SEPARATOR,
    () => '/',
  );
}
