import type { Stats } from 'node:fs';
import { entryAt, type FileReader, localFileAt } from '../../host/file-system.ts';

/** What is known of the tool that made one folder. Routes start at that folder, and have forward slashes. */
export interface Tool {
  /** Whether it put this file or link there as it now is, and so can do that again. */
  made(route: string, hostPath: string, stats: Stats): boolean;
  /** Whether all that lies in this subfolder is for it to judge, and not for a tool that is found further in. */
  governs(route: string): boolean;
}

/** A folder that a tool may have made. */
export interface Suspect {
  hostPath: string;
  /** In a quarantine, its name and the folder above it are those that it had. */
  name: string;
  above: string;
  hasFile: (name: string) => boolean;
  /** Any program may write to it, as to `C:\tmp` or the top of a phantom. */
  isShared?: boolean;
}

/** FAT rounds a file's time to two seconds, and a tool's last files follow its marker closely. */
export const SAME_MOMENT_MS = 2000;
/** Long enough to compile a native package, or to fill a large folder. */
export const INSTALL_MS = 10 * 60_000;

const MAX_RECORD_BYTES = 16 * 1024 * 1024;

export function fileAt(files: FileReader, hostPath: string): Stats | undefined {
  const stats = entryAt(files, hostPath);
  return stats?.isFile() ? stats : undefined;
}

/** A file in which a tool keeps its books. Empty if it is missing, too large to be one, or only in the cloud. */
export function readRecord(files: FileReader, hostPath: string): string {
  const stats = localFileAt(files, hostPath);
  if (!stats || stats.size > MAX_RECORD_BYTES) return '';
  return files.readFileSync(hostPath, 'utf8');
}
