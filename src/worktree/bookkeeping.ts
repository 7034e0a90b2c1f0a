// The names that git keeps for itself at the top of a git dir.
const BOOKKEEPING = [
  /^((ORIG|FETCH|MERGE|REBASE|REVERT|CHERRY_PICK)_)?HEAD$/,
  /^(AUTO_MERGE|MERGE_(MSG|MODE|RR|AUTOSTASH)|SQUASH_MSG|(COMMIT|TAG|NOTES)_EDITMSG|BISECT_[A-Z_]+|gitk\.cache)$/,
  /^(index(\.lock)?|sharedindex\..*|commondir|gitdir|locked|gc\.(log|pid)|fsmonitor--daemon.*)$/,
  /^(logs|refs|packed-refs|reftable|rebase-merge|rebase-apply|sequencer)$/,
  /^drive-litter|\.drive-litter-draft$/,
];

/** Whether git or a run of ours keeps this name at the top of a git dir up to date. */
export function isBookkeeping(name: string): boolean {
  return BOOKKEEPING.some((pattern) => pattern.test(name));
}

export const OPERATION_MARKERS = [
  'MERGE_HEAD',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  'BISECT_LOG',
  'rebase-merge',
  'rebase-apply',
  'sequencer',
];
