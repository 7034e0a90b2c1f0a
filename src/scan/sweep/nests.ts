// The folders in which coding agents keep their worktrees.
import { basename, dirname, join, resolve } from 'node:path';
import { orNothing } from '../../host/errors.ts';
import { type Environment, homeFolder } from '../../host/environment.ts';
import { sameName } from '../../paths/windows-path.ts';
import type { Machine } from '../machine.ts';

/** Those that serve every repository. Each holds one folder for a repository or a task, with the worktrees in that. */
export function sharedNests(environment: Environment): string[] {
  const { env, cwd } = environment;
  const home = homeFolder(environment);
  return [
    join(home, '.claude-worktrees'),
    join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'worktrees'),
    join(env.CODEX_HOME || join(home, '.codex'), 'worktrees'),
    env.CURSOR_WORKTREES_ROOT || join(home, '.cursor', 'worktrees'),
    join(env.COPILOT_HOME || join(home, '.copilot'), 'repos', 'copilot-worktrees'),
  ].map((folder) => resolve(cwd, folder));
}

/** Those of one main checkout, which hold its worktrees directly: Claude Code's, Gemini's, and Copilot's two. */
export function nestsOf(checkout: string): string[] {
  return [
    join(checkout, '.claude', 'worktrees'),
    join(checkout, '.gemini', 'worktrees'),
    `${checkout}.worktrees`,
    join(dirname(checkout), 'copilot-worktrees', basename(checkout)),
  ];
}

/** The main checkout whose nest a folder would be, going by its name alone. */
export function ownerOfNest(folder: string): string | undefined {
  const above = dirname(dirname(folder));
  return [above, folder.replace(/\.worktrees$/i, ''), join(above, basename(folder))].find((checkout) =>
    nestsOf(checkout).some((nest) => sameName(nest, folder)),
  );
}

/** Knows a nest by its real path too, since people move an agent's home to another drive and leave a link. */
export function sharedNestTest(machine: Machine): (folder: string) => boolean {
  const nests = sharedNests(machine).flatMap((nest) => [
    nest,
    orNothing(() => machine.files.realpathSync.native(nest)) ?? nest,
  ]);
  return (folder) => nests.some((nest) => sameName(nest, folder));
}
