// Draws docs/triage.svg from what `triage` really puts on a terminal, for pretend drives in a temporary folder.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { IBufferCell, Terminal } from '@xterm/headless';
import { ancestry } from '../src/paths/drive-map.ts';
import { KEYS, startOnTerminal } from '../test/support/terminal.ts';

const COLUMNS = 100;
const CELL = { width: 8.4, height: 19 };
const MARGIN = 16;
const PALETTE = ['#484f58', '#ff7b72', '#3fb950', '#d29922', '#58a6ff', '#bc8cff', '#39c5cf', '#e6edf3', '#6e7681'];

/** A file's creation cannot be back-dated, so the clock is set ahead instead. */
const DAYS_LATER = 210;
const MB = 1024 * 1024;
/** Beside the demo's own worktree: a path under the mount root, its size, and its age in days. */
const FILES: [string, number, number][] = [
  ['c/d/repos/app/package.json', 0, 210],
  ['c/d/repos/app/node_modules/esbuild/esbuild.exe', 412 * MB, 210],
  ['d/d/worktrees/measure/results/trace.etl', 96 * MB, 12],
  ['c/tmp/build-7.log', 38 * MB, 64],
  ['c/tmp/pr-body.md', 2000, 64],
  ['c/dev/null', 3 * MB, 150],
];

function stage(mountRoot: string): void {
  for (const [name, bytes, days] of FILES) {
    const path = join(mountRoot, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
    truncateSync(path, bytes);
    const time = Date.now() / 1000 + (DAYS_LATER - days) * 86_400;
    for (const above of ancestry(path).slice(0, name.split('/').length)) utimesSync(above, time, time);
  }
}

function paintOf(cell: IBufferCell): string {
  const colour = PALETTE[cell.isFgPalette() ? cell.getFgColor() : 7];
  return `fill="${colour}"${cell.isBold() ? ' font-weight="bold"' : ''}${cell.isDim() ? ' opacity=".65"' : ''}`;
}

/** Each word is placed at its own column, so the picture does not depend on the widths in the reader's font. */
function rowsOf({ buffer: { active } }: Terminal): string[] {
  const rows = Array.from({ length: active.length }, (_, row) => {
    const words: { column: number; paint: string; text: string }[] = [];
    for (let column = 0; column < COLUMNS; column++) {
      const cell = active.getLine(row)?.getCell(column);
      const character = cell?.getChars().trim();
      if (!cell || !character) continue;
      const last = words.at(-1);
      if (last?.paint === paintOf(cell) && last.column + last.text.length === column) last.text += character;
      else words.push({ column, paint: paintOf(cell), text: character });
    }
    return words
      .map(({ column, paint, text }) => {
        const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
        return `<tspan x="${(MARGIN + column * CELL.width).toFixed(1)}" ${paint}>${escaped}</tspan>`;
      })
      .join('');
  });
  return rows.slice(0, rows.findLastIndex(Boolean) + 1);
}

function svgOf(rows: string[]): string {
  const [width, height] = [COLUMNS * CELL.width + 2 * MARGIN, rows.length * CELL.height + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="Consolas, Menlo, 'DejaVu Sans Mono', monospace" font-size="14">`,
    `<rect width="${width}" height="${height}" rx="8" fill="#0d1117"/>`,
    ...rows.map((row, index) => `<text y="${MARGIN + (index + 0.75) * CELL.height}">${row}</text>`),
    '</svg>\n',
  ].join('\n');
}

const scratch = mkdtempSync(join(tmpdir(), 'drive-litter-picture-'));
try {
  const command = resolve('dist/drive-litter.cjs');
  const env = { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch, CLAUDE_CONFIG_DIR: scratch };
  const demo = execFileSync(process.execPath, [command, 'demo', '--json'], { env, encoding: 'utf8' });
  const { mountRoot } = JSON.parse(demo) as { mountRoot: string };
  stage(mountRoot);

  const home = join(mountRoot, 'c', 'Users', 'me');
  mkdirSync(home, { recursive: true });
  const later = { ...env, HOME: home, DRIVE_ROOT_LITTER_MOUNT_ROOT: mountRoot, DAYS_LATER: String(DAYS_LATER) };
  const args = ['--require', resolve('test/support/days-later.cjs'), command, 'triage'];
  const terminal = startOnTerminal(args, { cwd: scratch, env: later, columns: COLUMNS });
  await terminal.question();
  const list = rowsOf(terminal.emulator);
  await terminal.press(KEYS.enter);
  await terminal.waitFor(/What about[^]*confirm/);
  for (let moves = 0; moves < 3; moves++) await terminal.press(KEYS.down);
  // The list folds up into a count once it is answered, so the picture joins it to the question that follows.
  const summaryRow =
    terminal
      .text()
      .split('\n')
      .findIndex((line) => line.endsWith(' ticked')) + 1;
  writeFileSync('docs/triage.svg', svgOf([...list, ...rowsOf(terminal.emulator).slice(summaryRow)]));
  terminal.stop();
} finally {
  rmSync(scratch, { recursive: true });
}
