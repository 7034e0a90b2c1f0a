import type { RuleName } from '../../config/vocabulary.ts';
import type { Rule } from '../rule.ts';
import { backslashPath } from './backslash-path.ts';
import { commitConvention } from '../policy/commit-convention.ts';
import { dangerousGit } from '../policy/dangerous-git.ts';
import { driveRootTmp } from './drive-root-tmp.ts';
import { exportedSuppressor } from './exported-suppressor.ts';
import { hookBypass } from '../policy/hook-bypass.ts';
import { mangledArgument } from './mangled-argument.ts';
import { noVerify } from '../policy/no-verify.ts';
import { noncanonicalCommit } from '../policy/noncanonical-commit.ts';
import { nulRedirect } from './nul-redirect.ts';
import { phantomRemoval } from './phantom-removal.ts';
import { unconvertedPath } from './unconverted-path.ts';
import { worktreeInsideRepo } from './worktree-inside-repo.ts';
import { worktreePrune } from './worktree-prune.ts';

export const RULES: Record<RuleName, Rule> = {
  'exported-suppressor': exportedSuppressor,
  'unconverted-path': unconvertedPath,
  'drive-root-tmp': driveRootTmp,
  'nul-redirect': nulRedirect,
  'backslash-path': backslashPath,
  'phantom-removal': phantomRemoval,
  'worktree-prune': worktreePrune,
  'mangled-argument': mangledArgument,
  'worktree-inside-repo': worktreeInsideRepo,
  'dangerous-git': dangerousGit,
  'no-verify': noVerify,
  'commit-convention': commitConvention,
  'noncanonical-commit': noncanonicalCommit,
  'hook-bypass': hookBypass,
};
