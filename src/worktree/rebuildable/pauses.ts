// An install writes without a break, so a break shows where one ended even after the next has replaced its marker.
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { orNothing } from '../../host/errors.ts';
import { entryAt, type FileReader, namesIn } from '../../host/file-system.ts';

/** Several times the longest break in a real install on an overloaded machine. */
export const PAUSE_MS = 10_000;
/** A large file may be all that a slow download writes for a while. */
const BYTES_PER_MS = 100;
const LONGEST_FILE_MS = 60_000;

/** What cannot be read is passed over, since the proof's own walk reports it. */
export function* entriesBelow(files: FileReader, top: string, skips: (name: string) => boolean): Generator<Stats> {
  const folders = [top];
  for (const folder of folders)
    for (const name of orNothing(() => namesIn(files, folder)) ?? []) {
      const stats = orNothing(() => entryAt(files, join(folder, name)));
      if (!stats || (stats.isDirectory() && skips(name))) continue;
      if (stats.isDirectory()) folders.push(join(folder, name));
      yield stats;
    }
}

/** The moments after which none of these was made or written for a while. Of a pnpm install, only the folders show. */
export function pausesAmong(written: Iterable<Stats>): number[] {
  const spans: [from: number, to: number][] = [];
  for (const { birthtimeMs, mtimeMs, size } of written)
    spans.push([birthtimeMs, birthtimeMs], [mtimeMs - Math.min(size / BYTES_PER_MS, LONGEST_FILE_MS), mtimeMs]);
  const pauses: number[] = [];
  let busyUntil = 0;
  for (const [from, to] of spans.sort(([left], [right]) => left - right)) {
    if (from > busyUntil + PAUSE_MS) pauses.push(busyUntil);
    busyUntil = Math.max(busyUntil, to);
  }
  return pauses;
}
