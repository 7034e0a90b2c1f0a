import { LONGEST_OPTION_GROUP } from './budget.ts';
import type { Word } from './model.ts';

export interface Option {
  /** With its dashes. Each letter of `-fd` is an option of its own. */
  name: string;
  /** The word that holds the name. */
  word: Word;
  /** For `-ofile` and `--out=file`, the same word with only the value. */
  value?: Word | undefined;
  isAttached?: boolean;
}

export interface Arguments {
  options: Option[];
  operands: Word[];
}

export interface Syntax {
  /** The options that take a value, separated by spaces. */
  valued?: string | undefined;
  /** The short options that take a value only when it is attached, as in `git commit -uno`. */
  attachedOnly?: string | undefined;
  /** Whether the first operand ends the options, as it does for a launcher. */
  stopAtOperand?: boolean;
}

/** Splits arguments as getopt does. */
export function parseArguments(
  args: readonly Word[],
  { valued = '', attachedOnly = '', stopAtOperand }: Syntax = {},
): Arguments {
  const takesValue = (name: string): boolean => ` ${valued} `.includes(` ${name} `);
  const options: Option[] = [];
  const operands: Word[] = [];
  let index = 0;
  for (let word = args[0]; word; word = args[index]) {
    const text = word.value;
    const isOperand = !text.startsWith('-') || text === '-';
    if (isOperand && stopAtOperand) break;
    index++;
    if (text === '--') break;
    if (isOperand) {
      operands.push(word);
    } else if (text.startsWith('--') || takesValue(text)) {
      const [name = ''] = text.split('=', 1);
      const attached = name === text ? undefined : { ...word, value: text.slice(name.length + 1) };
      options.push({
        name,
        word,
        value: attached ?? (takesValue(name) ? args[index++] : undefined),
        isAttached: name !== text,
      });
    } else {
      for (let letter = 1; letter < Math.min(text.length, LONGEST_OPTION_GROUP); letter++) {
        const option: Option = { name: `-${text.charAt(letter)}`, word };
        options.push(option);
        if (attachedOnly.includes(option.name)) break;
        if (!takesValue(option.name)) continue;
        option.isAttached = letter + 1 < text.length;
        option.value = option.isAttached ? { ...word, value: text.slice(letter + 1) } : args[index++];
        break;
      }
    }
  }
  return { options, operands: index < args.length ? operands.concat(args.slice(index)) : operands };
}

/** The options with any of `names`, which are separated by spaces. */
export function optionsNamed({ options }: Arguments, names: string): Option[] {
  if (options.length === 0) return options;
  const wanted = names.split(' ');
  return options.filter(({ name }) => wanted.includes(name));
}

export function hasOption(parsed: Arguments, names: string): boolean {
  return optionsNamed(parsed, names).length > 0;
}

export function valuesOf(parsed: Arguments, names: string): Word[] {
  return optionsNamed(parsed, names).flatMap(({ value }) => value ?? []);
}
