import { join } from 'node:path';
import { addDetachedWorktree, commitFile, initRepository } from '../git/demo.ts';
import type { Git } from '../host/git.ts';

type WriteFile = (hostPath: string, content: string) => void;

/** Builds drives C: and D: under an empty folder: the incident on D:, and on C: a restore that only looks like one. */
export async function stageIncident(mountRoot: string, git: Git, write: WriteFile): Promise<void> {
  const repository = join(mountRoot, 'd', 'repos', 'app');
  const phantom = join(mountRoot, 'd', 'd', 'worktrees', 'measure');

  async function commit(cwd: string, file: string, content: string): Promise<void> {
    write(join(cwd, file), content);
    await commitFile(git, cwd, file);
  }

  write(join(repository, 'README.md'), '# app\n');
  await initRepository(git, repository);
  await commit(repository, 'README.md', '# app\n');
  await addDetachedWorktree(git, repository, join(mountRoot, 'd', 'worktrees', 'baseline'));

  // Where `git worktree add /d/worktrees/measure` lands once MSYS_NO_PATHCONV is exported.
  await addDetachedWorktree(git, repository, phantom);
  await commit(phantom, 'measure.js', 'console.log(performance.now());\n');
  for (const run of [1, 2, 3]) write(join(phantom, 'results', `run-${run}.csv`), `run,ms\n${run},${40 + run}\n`);

  write(join(mountRoot, 'c', 'C', 'projects', 'notes.txt'), 'Restored from a backup.\n');
}

const COMMANDS = [
  'git worktree add --detach /d/worktrees/baseline',
  'export MSYS_NO_PATHCONV=1; git show origin/main:.github/ci.yml; git worktree add --detach /d/worktrees/measure',
];

/** Writes the agent session that could have made the incident, for `blame` to read. Returns its folder. */
export function stageTranscript(mountRoot: string, write: WriteFile): string {
  const session = { type: 'assistant', sessionId: 'demo', cwd: 'D:\\repos\\app', timestamp: new Date().toISOString() };
  const records = COMMANDS.map((command, index) => {
    const call = { type: 'tool_use', id: `call-${index}`, name: 'Bash', input: { command } };
    return `${JSON.stringify({ ...session, message: { content: [call] } })}\n`;
  });
  write(join(mountRoot, 'c', 'transcripts', 'demo.jsonl'), records.join(''));
  return 'C:/transcripts';
}
