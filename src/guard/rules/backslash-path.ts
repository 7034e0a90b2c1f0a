import { sourcesOf } from '../corrections.ts';
import { replaceMatches } from '../edits.ts';
import { flattenedPath } from '../paths/uses.ts';
import { type Hit, type Scene, shown } from '../rule.ts';

/** Not the backslash that escapes a space or a bracket, which is meant. */
const SEPARATOR = /\\\\?(?![\s()&'"])/g;

export function* backslashPath({ paths }: Scene): Iterable<Hit> {
  for (const use of paths) {
    const typed = flattenedPath(use);
    if (!typed) continue;
    yield {
      span: use.word,
      mild: use.access !== 'write',
      message:
        `Bash drops unquoted backslashes, so ${shown(typed)} would arrive as ${shown(use.path)}, ` +
        'a name in the current folder. Use forward slashes, or quote it.',
      correction: replaceMatches(sourcesOf(use.word), SEPARATOR, () => '/'),
    };
  }
}
