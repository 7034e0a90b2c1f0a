import { UNKNOWN } from '../../../src/shell/model.ts';
import { type ReadOptions, readCommands } from '../../../src/shell/read.ts';

export const read = (text: string, options?: ReadOptions) => readCommands('powershell', text, options);

/** Each command as its program and arguments between bars, with `?` for what is unknown. */
export const commandsOf = (text: string, options?: ReadOptions) =>
  read(text, options).commands.map(({ program, args }) =>
    [program, ...args.map(({ value }) => value)].join('|').replaceAll(UNKNOWN, '?'),
  );

export const flagsOf = (text: string) => [...new Set(read(text).unread.map(({ flag }) => flag))].sort();

export const lastCommand = (text: string, options?: ReadOptions) => read(text, options).commands.at(-1);
