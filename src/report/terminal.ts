import { Chalk, type ChalkInstance } from 'chalk';
import { unicodeEscape } from '../json/plain.ts';

export type Style = ChalkInstance;

/** Results go to stdout; progress and errors go to stderr. */
export interface Terminal {
  print(lines: readonly string[]): void;
  printJson(document: object): void;
  printError(lines: readonly string[]): void;
  style: Style;
  /** Whether a person can see a question and answer it. */
  interactive: boolean;
  /** Resolves once everything printed has been handed to the system. */
  flush(): Promise<unknown>;
}

export function openTerminal(env: NodeJS.ProcessEnv): Terminal {
  const { stdout, stderr } = process;
  // `drive-litter | head` closes the pipe early, which must not end a command halfway.
  stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  return {
    print: (lines) => stdout.write(asText(lines)),
    printJson: (document) => stdout.write(`${asJson({ schemaVersion: 1, ...document })}\n`),
    printError: (lines) => stderr.write(asText(lines)),
    style: new Chalk({ level: wantsColour(env, stdout.isTTY) ? 1 : 0 }),
    flush: () => Promise.all([stdout, stderr].map((stream) => new Promise((done) => stream.write('', done)))),
    get interactive() {
      return Boolean(stderr.isTTY && process.stdin.isTTY);
    },
  };
}

function asText(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

/** All in ASCII: Windows PowerShell 5.1 garbles anything else in a pipe, and a terminal obeys the 8-bit controls. */
export function asJson(document: object): string {
  return JSON.stringify(document, null, 2).replace(/[\x7f-\uffff]/g, unicodeEscape);
}

function wantsColour({ FORCE_COLOR, NO_COLOR, TERM }: NodeJS.ProcessEnv, isTerminal: boolean): boolean {
  if (FORCE_COLOR) return FORCE_COLOR !== '0' && FORCE_COLOR !== 'false';
  return isTerminal && !NO_COLOR && TERM !== 'dumb';
}
