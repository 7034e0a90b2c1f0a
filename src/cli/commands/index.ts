import type { Command } from '../command.ts';

/** In the order that `--help` lists them. */
export const COMMANDS: Command[] = [];
