import { sourcesOf } from '../corrections.ts';
import { firstOf, replaceMatches, replaceSpan } from '../edits.ts';
import { makesNulFile } from '../paths/uses.ts';
import { type Hit, type Analysis, shown } from '../rule.ts';

export function nulRedirect({ paths }: Analysis): Hit[] {
  return paths.filter(makesNulFile).map(({ word, path }) => ({
    span: word,
    message: `In Bash, >${shown(path)} makes a file of that name, which Explorer cannot delete. Redirect to /dev/null.`,
    correction: firstOf(
      replaceSpan(word, '/dev/null'),
      replaceMatches(sourcesOf(word), /\bnul\b/gi, () => '/dev/null'),
    ),
  }));
}
