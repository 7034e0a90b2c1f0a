// Only what runs here ends up in a hook's code cache, and all that is in the cache costs time to load. So the samples
// are the commonest calls, on a pretend machine in a new temporary folder.
import { dirname, join } from 'node:path';
import type { HookName } from '../agents/agent.ts';
import { AGENT_NAMES } from '../agents/index.ts';
import { disk } from '../host/disk.ts';
import { MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import { asciiJson, type JsonObject } from '../json/plain.ts';
import { callIn, type Invocation, readInvocation } from './invocation.ts';
import type { answer as Answer } from './main.ts';

const SAMPLE_COMMANDS = {
  bash: [
    'cd "C:\\Users\\me" && npm test 2>&1 | tail -5',
    'export MSYS_NO_PATHCONV=1; git show origin/main:.github/x; git worktree add --detach /c/x',
    'where node 2>nul',
    'for f in *.ts; do if [ -f "$f" ]; then echo "$(wc -l "$f")" >>out; fi; done',
    'git commit -m "$(cat <<\'EOF\'\nx\nEOF\n)"',
  ],
  powershell: [
    'cd "C:\\Users\\me"; npm test 2>&1 | Select-Object -Last 5',
    'git worktree add --detach /c/x',
    '$name = "a $env:TEMP"; Get-Item -Path \'x\' | ForEach-Object { if ($_.Length -gt 1) { git add $name } }',
  ],
};

const FILES = {
  'c/app/.git/HEAD': '',
  'c/app/package.json': '',
  'c/Users/me/.bashrc': 'alias ll="ls -l"',
  'c/Users/me/config.json': '{ "ignore": ["C:/d"], "rules": { "worktree-prune": "deny" } }',
};

export async function answerSamples(hook: HookName, answer: typeof Answer): Promise<void> {
  const folder = disk.mkdtempSync(join(process.getBuiltinModule('node:os').tmpdir(), 'drive-litter-'));
  const [cwd, home] = [join(folder, 'c', 'app'), join(folder, 'c', 'Users', 'me')];
  const env = { HOME: home, [MOUNT_ROOT_VARIABLE]: folder, DRIVE_LITTER_CONFIG: join(home, 'config.json') };
  try {
    for (const [path, text] of Object.entries(FILES)) stage(join(folder, path), text);
    // A look at the drives passes over old litter. The start note would describe it, which is not its common case.
    if (hook === 'post-tool-use') stage(join(folder, 'c/tmp/old/a'), '');
    for (const name of AGENT_NAMES) {
      const invocation = await readInvocation(hook, ['--agent', name], { env, cwd, platform: 'linux' });
      for (const where of ['C:\\app', cwd]) await answerEach(invocation, where, answer);
    }
  } finally {
    disk.rmSync(folder, { recursive: true, force: true });
  }
}

/** Not by fs-extra, which every hook call would then load. */
function stage(file: string, text: string): void {
  disk.mkdirSync(dirname(file), { recursive: true });
  disk.writeFileSync(file, text);
}

/** The folder decides which shell some agents are taken to use. */
async function answerEach(invocation: Invocation, cwd: string, answer: typeof Answer): Promise<void> {
  const payloadOf = (command: string): JsonObject => ({
    ...invocation.agent.samplePayload(command),
    cwd,
    session_id: 'sample',
  });
  const [call] = callIn(payloadOf(''), invocation).toolCalls;
  const isBash = call && 'shell' in call && call.shell === 'bash';
  for (const command of SAMPLE_COMMANDS[isBash ? 'bash' : 'powershell']) {
    asciiJson(await answer(invocation, () => JSON.stringify(payloadOf(command))));
  }
}
