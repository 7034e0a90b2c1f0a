import { describe } from 'vitest';
import { casesFor } from '../../support/guard.ts';

describe('nul-redirect', () => {
  const { denies, allows } = casesFor('nul-redirect');
  denies([
    ['ls >nul 2>NUL', 'ls >/dev/null 2>/dev/null'],
    'ls &> "nul"',
    'ls >& nul',
    'ls >>./Nul',
    '>nul',
    '{ ls; } 2>nul',
    'f() { ls; }; f >nul',
    'sink=nul; ls >$sink',
    'cmd //c dir >nul',
    "PS> bash -c 'ls 2>nul'",
  ]);
  allows(['ls >/dev/null 2>&1', 'cat <nul', 'echo ">nul"', 'cmd //c "dir >nul"']);
});

describe('backslash-path', () => {
  const { denies, warns, allows } = casesFor('backslash-path');
  denies([
    ['mkdir C:\\Users\\me\\x', 'mkdir C:/Users/me/x'],
    ['git worktree add D:\\my\\ work\\a', 'git worktree add D:/my\\ work/a'],
    ['out=C:\\work; ls > $out/x', 'out=C:/work; ls > $out/x'],
    ['mkdir C:\\Users\\$USER', 'mkdir C:/Users/$USER'],
    'node build.js --out=C:\\work',
    ['cp src\\a.ts D:\\backup', 'cp src\\\\a.ts D:/backup'],
    ['mkdir D:\\a \\b', 'mkdir D:/a C:/b'],
    ['cp a D:\\backup\\ && ls', 'cp a D:/backup/ && ls'],
    'export OUT=C:\\work; touch "$OUT"',
  ]);
  warns([
    ['cd C:\\Users\\me', 'cd C:/Users/me'],
    ['tool \\d+ C:\\x.txt', 'tool \\\\d+ C:/x.txt'],
    'cat C:\\x.txt',
    'pwsh -File C:\\x.ps1',
    'C:\\tools\\x.exe',
    'git -C D:\\repo status',
  ]);
  allows([
    'mkdir "C:\\Users\\x"',
    "mkdir 'C:\\Users\\x'",
    'mkdir C:\\\\Users\\\\x',
    'mkdir C:/my\\ work',
    'echo C:\\Users\\x',
    'git commit -m C:\\x',
    'grep a:\\b file',
    'ag -o \\d+',
    'PS> mkdir C:\\Users\\x',
  ]);
});

describe('mangled-argument', () => {
  const { warns, allows } = casesFor('mangled-argument');
  warns([
    ['git show origin/main:.github/x', 'MSYS2_ARG_CONV_EXCL="*" git show origin/main:.github/x'],
    ['ls && timeout 5 git show a/b:.c | wc', 'ls && MSYS2_ARG_CONV_EXCL="*" timeout 5 git show a/b:.c | wc'],
    ['git -C /d/app show a/b:.c', 'MSYS2_ARG_CONV_EXCL="a/b:.c" git -C /d/app show a/b:.c'],
    'git cat-file -p "origin/$branch:.env"',
  ]);
  allows([
    'git show HEAD:.github/x',
    'git show origin/main:docs/x',
    'git show origin/main:./.github/x',
    'git clone https://example.com/a',
    'git commit -m a/b:.c',
    'MSYS_NO_PATHCONV=1 git show origin/main:.github/x',
    'PS> git show origin/main:.github/x',
  ]);
});
