// A folder that its tool has declared a cache, as Cargo does with `target`. See https://bford.info/cachedir/.
import { join } from 'node:path';
import type { FileReader } from '../../host/file-system.ts';
import { readRecord, type Suspect, type Tool } from './tool.ts';

const TAG = 'CACHEDIR.TAG';
const SIGNATURE = 'Signature: 8a477f597d28d172789f06886806bc55';

export function cacheAt(files: FileReader, { hostPath, hasFile }: Suspect): Tool | undefined {
  if (!hasFile(TAG) || !readRecord(files, join(hostPath, TAG)).startsWith(SIGNATURE)) return undefined;
  return { made: () => true, governs: () => true };
}
