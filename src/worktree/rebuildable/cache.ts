// A folder that its tool has declared a cache, as Cargo does with `target`. See https://bford.info/cachedir/.
import { join } from 'node:path';
import { type FileReader, namesIn } from '../../host/file-system.ts';
import { INSTALL_MS, readRecord, SAME_MOMENT_MS, type Suspect, type Tool } from './tool.ts';

const TAG = 'CACHEDIR.TAG';
const SIGNATURE = 'Signature: 8a477f597d28d172789f06886806bc55';

const USUAL_NAME = /cache|^target$/i;

export function cacheAt(files: FileReader, { hostPath, name, hasFile, isShared }: Suspect): Tool | undefined {
  const tag = isShared || !hasFile(TAG) ? '' : readRecord(files, join(hostPath, TAG));
  if (!tag.startsWith(SIGNATURE) || wasInUseBefore(files, hostPath, USUAL_NAME.test(name))) return undefined;
  // People leave reports and notes in `target`, where Cargo itself puts only folders and hidden files.
  const isCargos = tag.includes('created by cargo');
  return { made: (route) => !isCargos || route === TAG || /^\.|\//.test(route), governs: () => true };
}

/** A tool that is pointed at a folder of the user's tags that too. */
function wasInUseBefore(files: FileReader, folder: string, hasUsualName: boolean): boolean {
  const tag = files.lstatSync(join(folder, TAG));
  // When a cache is first filled, or is copied, its tag may come last.
  if (hasUsualName && tag.mtimeMs <= files.lstatSync(folder).birthtimeMs + INSTALL_MS) return false;
  // Windows may give a new folder the birth of an old one, so that alone does not show it.
  return namesIn(files, folder).some((name) => {
    const { mtimeMs, birthtimeMs } = files.lstatSync(join(folder, name));
    return mtimeMs < tag.mtimeMs - SAME_MOMENT_MS || (!hasUsualName && birthtimeMs < tag.birthtimeMs - SAME_MOMENT_MS);
  });
}
