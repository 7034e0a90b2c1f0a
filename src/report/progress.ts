import { counted } from '../collections/wording.ts';
import type { Place } from '../paths/drive-map.ts';
import { printable } from '../paths/printable.ts';

export interface Progress {
  /** Fits the walk's `keepGoing`, and never stops it. */
  update: (root: Place, files: number) => true;
  say: (text: string) => void;
  clear(): void;
}

type Screen = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

const QUIET_MS = 400;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[K';

/** One line that rewrites itself, shown only on a terminal and only once the work has proved long. */
export function showProgress(screen: Screen = process.stderr, clock: () => number = Date.now): Progress {
  let nextDraw = clock() + QUIET_MS;
  let drawn = false;
  const isDue = (): boolean => screen.isTTY && clock() >= nextDraw;
  function say(text: string): void {
    if (!isDue()) return;
    screen.write(ERASE_LINE + printable(text).slice(0, (screen.columns || 80) - 1));
    nextDraw = clock() + REDRAW_MS;
    drawn = true;
  }
  return {
    say,
    update({ path }, files) {
      if (isDue()) say(`Reading ${path}: ${counted(files, 'file')}`);
      return true;
    },
    clear() {
      if (drawn) screen.write(ERASE_LINE);
      drawn = false;
    },
  };
}
