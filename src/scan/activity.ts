// A commit or a switch of branch may change no file in a linked worktree, only its git dir.
import { join } from 'node:path';
import { orNothing } from '../host/errors.ts';
import type { FileReader } from '../host/file-system.ts';
import type { Checkout } from '../worktree/checkout.ts';

/** When git last worked in a checkout, or 0. A copy's git dir tells only of the original. */
export function lastGitActivity(files: FileReader, { gitDir, state }: Checkout): number {
  if (!gitDir || state === 'copy') return 0;
  // Each of the files may be missing, and one that cannot be read makes git call the checkout unknown.
  const changed = (...route: string[]): number => orNothing(() => files.lstatSync(join(gitDir, ...route)).mtimeMs) ?? 0;
  // `git gc` rewrites every reflog, so the time of its last entry counts and not that of the file.
  const reflog = orNothing(() => files.readFileSync(join(gitDir, 'logs', 'HEAD'), 'utf8')) ?? '';
  const lastEntry = reflog.trimEnd().split('\n').at(-1) ?? '';
  const logged = Number(/> (\d{1,11}) [+-]\d{4}/.exec(lastEntry)?.[1] ?? 0) * 1000;
  return Math.max(changed('HEAD'), changed('index'), changed('reftable', 'tables.list'), logged);
}
