import type { Place } from '../paths/drive-map.ts';
import { printable } from '../paths/printable.ts';
import { counted } from './format.ts';

export interface Progress {
  /** Fits the walk's `keepGoing`, and never stops it. */
  update: (root: Place, files: number) => true;
  clear(): void;
}

type Screen = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

const QUIET_MS = 400;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[K';

/** One line that rewrites itself, shown only on a terminal and only once a walk has proved long. */
export function showProgress(screen: Screen = process.stderr, clock: () => number = Date.now): Progress {
  let nextDraw = clock() + QUIET_MS;
  let drawn = false;
  return {
    update({ path }, files) {
      if (screen.isTTY && clock() >= nextDraw) {
        const line = `Reading ${printable(path)}: ${counted(files, 'file')}`;
        screen.write(ERASE_LINE + line.slice(0, (screen.columns || 80) - 1));
        nextDraw = clock() + REDRAW_MS;
        drawn = true;
      }
      return true;
    },
    clear() {
      if (drawn) screen.write(ERASE_LINE);
      drawn = false;
    },
  };
}
