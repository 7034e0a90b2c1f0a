import { describe } from 'vitest';
import { casesFor, casesForEnabled } from '../../support/guard.ts';

describe('phantom-removal', () => {
  const WORKTREES = ['D:\\d\\wt\\a', 'C:\\mnt\\d\\a', 'C:\\tmp\\a', 'D:\\wt\\a', 'D:\\q\\a'];
  const worktreeIn = (tree) => WORKTREES.find((path) => `${path}\\`.startsWith(`${tree}\\`));
  const { denies, allows } = casesFor('phantom-removal', { disk: { worktreeIn } });
  denies([
    ['rm -rf /d/d', 'drive-litter clean D:/d'],
    ['rm -rf /d/d/wt/a', 'drive-litter clean D:/d/wt/a'],
    ['cd /d && rm -r d/wt && ls', 'cd /d && drive-litter clean D:/d/wt && ls'],
    'rm --recursive D:/d/*',
    ['rm -rf build /d/d', null],
    'rm -rf /c/mnt/d',
    'rm -rf /c/mnt',
    'rm -rf /c/tmp',
    'npx rimraf /d/d',
    'cmd //c rd //s //q D:/d',
    `python -c "shutil.rmtree('D:/d')"`,
    'PS> Remove-Item -Recurse -Force D:\\d',
    'PS> rm -r -LiteralPath D:\\d',
    'PS> cmd /c rmdir /s /q D:\\d',
    'PS> cmd /c rd /S/Q D:\\d',
  ]);
  allows([
    'rm /d/d',
    'rm -rf /d/d/other',
    'rm -rf /d/wt',
    'rm -rf /d/q',
    'echo rm -rf /d/d',
    'PS> Remove-Item -Recurse -WhatIf D:\\d',
    'PS> Remove-Item -Force D:\\d',
  ]);
});

describe('worktree-prune', () => {
  const { warns, allows } = casesFor('worktree-prune');
  warns([['git worktree prune', 'git worktree prune -n'], 'git -C a worktree prune -v', 'PS> git.exe worktree prune']);
  allows([
    'git worktree prune -nv',
    'git worktree prune --dry-run',
    'git remote prune origin',
    'echo git worktree prune',
  ]);
});

describe('worktree-inside-repo', () => {
  const disk = { checkoutAround: (path) => (path.startsWith('C:\\repo\\') ? 'C:\\repo' : undefined) };
  const { denies, allows } = casesForEnabled('worktree-inside-repo', { disk });
  denies([
    ['git worktree add -b x .wt/a', 'git worktree add -b x C:/repo-a'],
    'git -C /d/app worktree add /c/repo/a',
    'PS> git worktree add .\\a',
  ]);
  allows(['git worktree add ../a', 'git -C /d/app worktree add a', 'git worktree add "$target"']);
  casesFor('worktree-inside-repo', { disk }).allows(['git worktree add off-by-default']);
});
