import type { Command, Word } from './model.ts';
import { joinWords } from './words.ts';

/** What a command prints, when that is text from the script itself: `echo`, `printf`, or `cat` with a here-document. */
export function literalOutput({ program, args, stdin }: Command): Word | undefined {
  if (program === 'cat') return args.every(({ value }) => value === '-') ? stdin : undefined;
  if (program === 'printf') return printfOutput(args);
  if (program !== 'echo' && program !== 'write-output') return undefined;
  const firstText = args.findIndex(({ value }) => !/^-[neE]+$/.test(value));
  return firstText < 0 ? undefined : joinWords(args.slice(firstText));
}

function printfOutput(args: readonly Word[]): Word | undefined {
  const [format, ...values] = args;
  const whole = joinWords(args);
  if (!format || !whole || format.value === '-v') return undefined;
  let next = 0;
  const filled = format.value.replaceAll('\\n', '\n').replace(/%[sbd]/g, () => values[next++]?.value ?? '');
  // printf repeats its format for the values left over, which is nearly always to give each a line.
  return {
    ...whole,
    value:
      filled +
      values
        .slice(next)
        .map(({ value }) => `${value}\n`)
        .join(''),
  };
}
