// The built command on a real pseudo-terminal, with an emulator that shows what a person would see.
import { spawn } from '@lydell/node-pty';
import xterm from '@xterm/headless';

export const KEYS = { enter: '\r', down: '\x1b[B', up: '\x1b[A', space: ' ', escape: '\x1b', ctrlC: '\x03' };

interface TerminalOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  columns?: number;
  rows?: number;
}

/** Long enough for a busy machine. It catches a hang, and times nothing. */
const PATIENCE_MS = 60_000;

export function startOnTerminal(args: string[], { cwd, env, columns = 120, rows = 40 }: TerminalOptions) {
  const size = { cols: columns, rows };
  const emulator = new xterm.Terminal({ ...size, scrollback: 5000, allowProposedApi: true });
  const child = spawn(process.execPath, args, { ...size, cwd, env: { ...env, TERM: 'xterm-256color' } });
  let exitCode: number | undefined;
  child.onData((data) => emulator.write(data));
  child.onExit((exit) => emulator.write('', () => (exitCode = exit.signal ? 128 + exit.signal : exit.exitCode)));

  /** The scrollback too. A line that the terminal had to wrap is one line. */
  function text() {
    const { active } = emulator.buffer;
    const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row));
    return lines
      .map((line, row) => line?.translateToString(true) + (lines[row + 1]?.isWrapped ? '' : '\n'))
      .join('')
      .trimEnd();
  }

  async function until(isReady: () => boolean, what: string) {
    for (const deadline = Date.now() + PATIENCE_MS; !isReady(); ) {
      if (exitCode !== undefined || Date.now() > deadline) throw new Error(`Never saw ${what} in:\n${text()}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }

  const waitFor = (pattern: RegExp) => until(() => pattern.test(text()), String(pattern));

  /** Presses a key, and waits for the screen to answer. */
  async function press(key: string) {
    const before = text();
    child.write(key);
    await until(() => text() !== before || exitCode !== undefined, `an answer to ${JSON.stringify(key)}`);
  }

  /** The question that is waiting for an answer, with its items. */
  const openQuestion = () => /◆[^◆◇]*(?:confirm|on\.|Yes \/ .*No)\s*└?$/.exec(text())?.[0];

  return {
    emulator,
    press,
    async question() {
      await until(() => openQuestion() !== undefined, 'a question');
      return openQuestion() ?? '';
    },
    /** Moves down the open menu or list to the item whose label holds `label`, and presses a key there. */
    async choose(label: string, key = KEYS.enter) {
      const seen = new Set<string | undefined>();
      for (;;) {
        const current = /^\S {2}[●>] (.*)/m.exec(await this.question())?.[1];
        if (current?.includes(label)) return press(key);
        if (seen.has(current)) throw new Error(`There is no ${label} in:\n${text()}`);
        seen.add(current);
        await press(KEYS.down);
      }
    },
    text,
    waitFor,
    async exited() {
      await until(() => exitCode !== undefined, 'the end');
      return exitCode;
    },
    stop: () => (exitCode === undefined ? child.kill() : undefined),
  };
}
