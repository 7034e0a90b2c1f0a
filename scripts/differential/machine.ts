import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchMachine } from '../../bench/harness.ts';

/** Where the corpus is judged. Nothing in it comes from the person who runs the comparison. */
export interface Machine {
  env: NodeJS.ProcessEnv;
  /** The host path of `D:\work\app`. */
  cwd: string;
  configFile: string;
}

/** A checkout, two scripts in it that set a suppressor, a phantom tree with a worktree, and one without. */
const FILES = {
  'd/work/app/.git/HEAD': 'ref: refs/heads/main\n',
  'd/work/app/no-conversion.sh': 'export MSYS_NO_PATHCONV=1\n',
  'd/work/app/no-conversion.ps1': '$env:MSYS_NO_PATHCONV = 1\r\n',
  'd/d/wt/a/.git': 'gitdir: D:/work/app/.git/worktrees/a\n',
  'c/c/notes.txt': '',
};

export function layOutMachine(folder: string): Machine {
  const { env, mountRoot, home } = scratchMachine(folder);
  for (const [path, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(mountRoot, path)), { recursive: true });
    writeFileSync(join(mountRoot, path), content);
  }
  const configFile = join(home, 'config.json');
  const cwd = join(mountRoot, 'd', 'work', 'app');
  return { env: { ...env, TMPDIR: folder, DRIVE_LITTER_CONFIG: configFile }, cwd, configFile };
}
