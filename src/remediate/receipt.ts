// A receipt is the digest of a tree as it was copied. It shows later whether the copy or its source has changed.
import { join } from 'node:path';
import { exists } from '../host/file-system.ts';
import { digestOf } from './digest.ts';
import { DRAFT_SUFFIX } from './safe-files.ts';
import type { RunHost } from './run-host.ts';

const RELINKED_IN_GIT_DIR = new Set(['gitdir', 'locked', 'config', 'config.worktree']);

/** Leaves out the files that later steps of the same run rewrite, which are not the user's changes. */
export function receiptFor(host: RunHost, tree: string): Promise<string> {
  return digestOf(host, tree, (folder, name) => {
    const finalName = name.endsWith(DRAFT_SUFFIX) ? name.slice(0, -DRAFT_SUFFIX.length) : name;
    return (
      finalName.toLowerCase() === '.git' ||
      (RELINKED_IN_GIT_DIR.has(finalName) && exists(host.disk, join(folder, 'HEAD')))
    );
  });
}

export async function matchesReceipt(host: RunHost, tree: string, receipt: string): Promise<boolean> {
  return (await receiptFor(host, tree)) === host.disk.readFileSync(receipt, 'utf8');
}
