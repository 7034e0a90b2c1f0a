import { conversionOf } from '../../shell/conversion.ts';
import { NO_PATHCONV } from '../../shell/variables.ts';
import { suppressFor } from '../corrections.ts';
import { type Analysis, type Hit, type Rule, shown } from '../rule.ts';

export const mangledArgument: Rule = {
  kind: 'litter',
  level: 'warn',
  summary: 'A <rev>:<path> that Git Bash will rewrite',
  check,
};

function* check({ paths }: Analysis): Iterable<Hit> {
  for (const { path, word, handling, command } of paths) {
    const isRevision = command?.program === 'git' && /^[\w@]/.test(path) && !path.includes('=');
    if (!isRevision || handling !== 'converted' || conversionOf(path).kind !== 'list') continue;
    const mangled = path.replaceAll('/', '\\').replaceAll(':', ';');
    yield {
      span: word,
      message:
        `Git Bash takes ${shown(path)} for a list of paths, so git would get something like ${shown(mangled)}. ` +
        `Put ${NO_PATHCONV}=1 before this one command; do not export it.`,
      correction: suppressFor(command),
    };
  }
}
