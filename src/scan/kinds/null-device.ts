import type { FileReader } from '../../host/file-system.ts';
import { named, type RootDetector } from './detector.ts';

const LFS_HOOKS = new Set(['post-checkout', 'post-commit', 'post-merge', 'pre-push']);

export const LFS_EVIDENCE = 'it holds only the hooks that git-lfs installs when core.hooksPath is /dev/null';

export function holdsOnlyLfsHooks(files: FileReader, folder: string): boolean {
  const entries = files.readdirSync(folder, { withFileTypes: true });
  return entries.length > 0 && entries.every((entry) => entry.isFile() && LFS_HOOKS.has(entry.name));
}

/** `C:\dev\null`, from `/dev/null`. `C:\dev` is often a real folder of projects, and is never part of the finding. */
export const nullDevice: RootDetector = {
  route: () => [named('dev'), named('null')],
  judge({ hostPath }, isFolder, { files }) {
    if (isFolder && !holdsOnlyLfsHooks(files, hostPath)) return undefined;
    const evidence = isFolder ? LFS_EVIDENCE : 'Windows has no /dev/null, so output sent there became this file';
    return { kind: 'null-device', confidence: 'low', evidence: [evidence], intendedPath: null };
  },
};
