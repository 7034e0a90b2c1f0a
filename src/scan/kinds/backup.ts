// A backup of `D:\photos` at `E:\d\photos` has a phantom's name and shape. Only its files' times tell them apart.
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { orNothing } from '../../host/errors.ts';
import { entryAt, type FileReader } from '../../host/file-system.ts';

/** The sample is small because the note at the start of an agent's session waits for it. */
const FOLDERS_SAMPLED = 48;
const FILES_PER_FOLDER = 8;
/** FAT rounds a time to two seconds. */
const COARSEST_MS = 2000;
/** Tools give what they put in these the dates of its archive or its cache. */
const NOT_SAMPLED = new Set(['.git', 'node_modules']);

export interface Pair {
  file: Stats;
  twin: Stats;
}

/**
 * Why a folder looks like a copy of `original`, if it does. A program that writes to a wrong path makes new files,
 * while a copy keeps the date of what it was made from. `madeMs` is when the would-be phantom itself was made.
 */
export function signOfBackup(files: FileReader, folder: string, original: string, madeMs: number): string | undefined {
  const pairs = samplePairs(files, folder, original);
  const copies = pairs.filter(({ file, twin }) => file.size === twin.size);
  if (copies.some((pair) => keepsTime(pair, madeMs))) return "files in it keep their twins' times";
  const older = copies.filter(({ file }) => file.birthtimeMs - file.mtimeMs > COARSEST_MS);
  return older.length > 0 && 2 * older.length >= pairs.length
    ? 'files in it are older than their own creation'
    : undefined;
}

/** Two files that were simply written at one moment have equal times too, but nothing about them is any later. */
export function keepsTime({ file, twin }: Pair, madeMs: number): boolean {
  const laterByMs = Math.max(file.birthtimeMs, file.ctimeMs, madeMs) - file.mtimeMs;
  const apartMs = Math.abs(file.mtimeMs - twin.mtimeMs);
  return (apartMs <= 1 && laterByMs > 1) || (apartMs <= COARSEST_MS && laterByMs > 2 * COARSEST_MS);
}

/** Some of the files that have a namesake in the original. What cannot be read is for the walk to report. */
function samplePairs(files: FileReader, folder: string, original: string): Pair[] {
  const pairs: Pair[] = [];
  const at = (top: string, route: string): Stats | undefined => orNothing(() => entryAt(files, join(top, route)));
  const routes = [''];
  for (let turn = 0; turn < FOLDERS_SAMPLED && routes.length > 0; turn++) {
    // By turns wide and deep, since a tree of photos by year, month and day has no file near its top.
    const route = (turn % 2 === 0 ? routes.shift() : routes.pop()) ?? '';
    if (!at(original, route)?.isDirectory()) continue;
    let sampled = 0;
    for (const entry of orNothing(() => files.readdirSync(join(folder, route), { withFileTypes: true })) ?? []) {
      if (entry.isDirectory() && !NOT_SAMPLED.has(entry.name.toLowerCase())) routes.push(join(route, entry.name));
      if (!entry.isFile() || sampled++ >= FILES_PER_FOLDER) continue;
      const [file, twin] = [folder, original].map((top) => at(top, join(route, entry.name)));
      if (file && twin?.isFile()) pairs.push({ file, twin });
    }
  }
  return pairs;
}
