// Reads the one-liners given to `cmd /c`: commands, quotes, carets, redirects, `set` and `cd`. Not batch files.
import { BudgetExhausted, COST, MAX_ARGUMENTS } from '../budget.ts';
import { type Reader, type Redirect, type Script, type Surroundings, UNKNOWN, type Word } from '../model.ts';
import { withVariable } from '../variables.ts';
import { joinWords, programName, resolvePath, spanOf } from '../words.ts';

/** A switch needs no space before it, which matters for what destroys: `rd/s/q`. */
const TOKEN =
  /(?<separator>[&|()\n])|(?<operator>\d?(?:>&\d|>>?|<))|@?(?:rd|rmdir|del|erase|move|taskkill)(?=\/[a-z]{1,3}\b)|(?:"[^"\n]*"?|\^.?|[^\s&|()<>"^]){1,8191}/gis;

interface Statement {
  words: Word[];
  redirects: Redirect[];
}

export function readCmd(script: Script, reader: Reader): void {
  let surroundings: Surroundings = { env: script.env, cwd: script.cwd };
  for (const { words, redirects } of statementsOf(script, reader)) {
    const [name, ...args] = withoutKeywords(words);
    const whole = joinWords(words);
    if (!name || !whole) continue;
    const program = programName(name.value.replace(/^@/, ''));
    if (program === 'rem') continue;
    if (program.includes(UNKNOWN)) reader.flag('launcher', whole, true);
    reader.run({ ...spanOf(whole), ...surroundings, shell: 'cmd', program, name, args, redirects });
    surroundings = afterBuiltin(program, args, whole, surroundings);
  }
}

function* statementsOf({ text, locate, env }: Script, reader: Reader): Generator<Statement> {
  const home = env.get('USERPROFILE')?.value ?? reader.home;
  let statement: Statement = { words: [], redirects: [] };
  let pending: RegExpExecArray | undefined;
  for (const token of text.matchAll(TOKEN)) {
    if (statement.words.length + statement.redirects.length > MAX_ARGUMENTS) throw new BudgetExhausted();
    reader.spend(COST.word);
    const end = token.index + token[0].length;
    if (token.groups?.separator) {
      yield statement;
      statement = { words: [], redirects: [] };
    } else if (!token.groups?.operator) {
      const value = token[0]
        .replace(/"([^"]*)"?|\^(.?)/gs, '$1$2')
        .replace(/%\w+(?:\(x86\))?%/gi, (name) => (name.toUpperCase() === '%USERPROFILE%' && home) || UNKNOWN);
      const word = { ...locate(token.index, end), value };
      if (!pending) statement.words.push(word);
      else if (pending[0].includes('>')) {
        statement.redirects.push({
          ...locate(pending.index, end),
          target: word,
          isStdout: !pending[0].startsWith('2'),
        });
      }
    }
    pending = token.groups?.operator && !token[0].includes('&') ? token : undefined;
  }
  yield statement;
}

/** Drops `call`, `start` and the condition of an `if`, which leaves the command that they run. */
function withoutKeywords(words: Word[]): Word[] {
  const head = words.slice(0, 6).map(({ value }) => value.replaceAll(' ', '_'));
  const [keywords] =
    /^(?:if (?:\/i )?(?:not )?(?:(?:exist|defined|errorlevel) )?\S+ |(?:call|do|else) |start (?:\/\w+ | )*)/i.exec(
      head.join(' '),
    ) ?? [];
  return keywords ? words.slice(keywords.split(' ').length - 1) : words;
}

function afterBuiltin(program: string, args: Word[], whole: Word, { env, cwd }: Surroundings): Surroundings {
  if (program === 'cd' || program === 'chdir' || program === 'pushd') {
    return { env, cwd: resolvePath('cmd', args.at(-1)?.value ?? '.', cwd) };
  }
  const [, name, value] = (program === 'set' && /^(\w+)=(.*)$/s.exec(joinWords(args)?.value ?? '')) || [];
  if (!name) return { env, cwd };
  const variable = value ? { value, scope: 'shell' as const, setBy: spanOf(whole) } : undefined;
  return { env: withVariable(env, name.toUpperCase(), variable), cwd };
}
