import { basename, join } from 'node:path';
import * as v from 'valibot';
import { causeOf, UserError } from '../../host/errors.ts';
import { entryAt, exists, type FileReader } from '../../host/file-system.ts';
import { decodeText } from '../../host/text-file.ts';
import { RISKS } from '../../worktree/risks.ts';
import { flushFolder, renameWithoutOverwriting, replaceFile } from '../safe-files.ts';
import { stepSchema } from '../step.ts';
import type { RunHost } from '../run-host.ts';

export const JOURNAL_FILE = 'journal.json';
/** The journal's name once the whole run is being purged. */
export const PURGING_FILE = 'purging.json';
/** The same, if all of the run was proven spare. */
export const PURGING_SPARE_FILE = 'purging-spare.json';
export const FORMAT_VERSION = 3;

const MAX_JOURNAL_BYTES = 256 * 1024 * 1024;

const count = v.pipe(v.number(), v.minValue(0));

const journalSchema = v.object({
  /** Each format only adds to the one before, so one schema reads them all. */
  formatVersion: v.picklist([1, 2, FORMAT_VERSION]),
  runId: v.string(),
  command: v.picklist(['clean', 'rescue', 'triage']),
  createdAt: v.pipe(v.string(), v.isoTimestamp()),
  project: v.optional(v.string()),
  /** Only `complete` says how far the steps got. In the other states the disk is asked. */
  state: v.picklist(['running', 'complete', 'undoing', 'purging']),
  items: v.array(
    v.object({
      path: v.string(),
      files: count,
      bytes: count,
      risks: v.record(v.picklist(RISKS), count),
      steps: v.array(stepSchema),
      /** Set while this item alone is being undone or purged. */
      state: v.optional(v.picklist(['undoing', 'purging'])),
      /** When the purge that has begun to delete it found it spare. */
      provenAt: v.optional(v.pipe(v.string(), v.isoTimestamp())),
    }),
  ),
});

export type Journal = v.InferOutput<typeof journalSchema>;

export type JournalItem = Journal['items'][number];

export function writeJournal(host: RunHost, runFolder: string, journal: Journal): void {
  // Parsing drops whatever a plan carries beyond the format, and proves that the journal can be read back.
  const text = `${JSON.stringify(v.parse(journalSchema, { ...journal, formatVersion: FORMAT_VERSION }), null, 2)}\n`;
  if (Buffer.byteLength(text) > MAX_JOURNAL_BYTES)
    throw new UserError('the plan has too many steps for one run; name its parts one by one');
  replaceFile(host, join(runFolder, JOURNAL_FILE), text);
}

/** Anyone may have edited the file, so nothing in it is used before it has been checked. */
export function readJournal(files: FileReader, runFolder: string): Journal {
  const name = [PURGING_FILE, PURGING_SPARE_FILE].find((each) => exists(files, join(runFolder, each))) ?? JOURNAL_FILE;
  const value = readJson(files, join(runFolder, name));
  const version = (value as Partial<Journal> | null)?.formatVersion;
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new UserError(`its journal is in the newer format ${version}; upgrade drive-litter`);
  }
  const result = v.safeParse(journalSchema, value);
  if (!result.success) throw new UserError(`its journal is damaged at ${v.getDotPath(result.issues[0]) ?? 'the top'}`);
  if (result.output.runId !== basename(runFolder)) throw new UserError('its journal is damaged: it names another run');
  if (name === JOURNAL_FILE) return result.output;
  if (name === PURGING_FILE) return { ...result.output, state: 'purging' };
  // Renaming a file sets its time of change.
  const provenAt = files.lstatSync(join(runFolder, name)).ctime.toISOString();
  return { ...result.output, state: 'purging', items: result.output.items.map((item) => ({ ...item, provenAt })) };
}

/** By a rename, which a full drive still allows. */
export function markPurging(host: RunHost, runFolder: string, isSpare: boolean): void {
  if (!exists(host.disk, join(runFolder, JOURNAL_FILE))) return;
  renameWithoutOverwriting(
    host,
    join(runFolder, JOURNAL_FILE),
    join(runFolder, isSpare ? PURGING_SPARE_FILE : PURGING_FILE),
  );
  flushFolder(host, runFolder);
}

function readJson(files: FileReader, path: string): unknown {
  const stats = entryAt(files, path);
  if (!stats?.isFile()) throw new UserError('its journal is missing');
  if (stats.size > MAX_JOURNAL_BYTES) throw new UserError('its journal is damaged: it is larger than 256 MiB');
  const text = decodeText(files.readFileSync(path));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`its journal is damaged: ${causeOf(error)}`);
  }
}
