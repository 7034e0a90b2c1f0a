// A folder that its tool has declared a cache, as Cargo does with `target`. See https://bford.info/cachedir/.
import { join } from 'node:path';
import { type FileReader, namesIn } from '../../host/file-system.ts';
import { readRecord, SAME_MOMENT_MS, type Suspect, type Tool } from './tool.ts';

const TAG = 'CACHEDIR.TAG';
const SIGNATURE = 'Signature: 8a477f597d28d172789f06886806bc55';

/** Long enough to copy a large cache, whose tag may come last. */
const ARRIVAL_MS = 10 * 60_000;

export function cacheAt(files: FileReader, { hostPath, hasFile, isShared }: Suspect): Tool | undefined {
  if (isShared || !hasFile(TAG) || !readRecord(files, join(hostPath, TAG)).startsWith(SIGNATURE)) return undefined;
  return wasInUseBefore(files, hostPath) ? undefined : { made: () => true, governs: () => true };
}

/** A tool that is pointed at a folder of the user's tags that too. */
function wasInUseBefore(files: FileReader, folder: string): boolean {
  const taggedMs = files.lstatSync(join(folder, TAG)).mtimeMs;
  if (taggedMs <= files.lstatSync(folder).birthtimeMs + ARRIVAL_MS) return false;
  // Windows may give a new folder the birth of an old one, so that alone does not show it.
  return namesIn(files, folder).some((name) => files.lstatSync(join(folder, name)).mtimeMs < taggedMs - SAME_MOMENT_MS);
}
