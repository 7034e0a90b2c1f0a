import { sourcesOf } from '../corrections.ts';
import { firstOf, replaceMatches, replaceSpan } from '../edits.ts';
import { makesNulFile } from '../paths/uses.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';

export const nulRedirect: Rule = {
  kind: 'litter',
  level: 'deny',
  summary: '>nul in Bash, which makes a file',
  check,
};

function check({ paths }: Analysis): Hit[] {
  return paths.filter(makesNulFile).map(({ word, path }) => ({
    span: word,
    message: `In Bash, >${shown(path)} makes a file of that name, which Explorer cannot delete. Redirect to /dev/null.`,
    correction: firstOf(
      replaceSpan(word, '/dev/null'),
      replaceMatches(sourcesOf(word), /\bnul\b/gi, () => '/dev/null'),
    ),
  }));
}
