// Proves that a hook's entry works. A cloned repository can bring its own settings, so nothing is ever run but Node on
// this very program or on the user's own relay, and never through a shell.
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import fs from 'fs-extra';
import type { HookName } from '../../agents/agent.ts';
import type { HookEntry } from '../../agents/agent-settings.ts';
import { argumentsOf, type Program, startsDependency } from '../../agents/hook-command.ts';
import { DEFAULT_AGENT } from '../../agents/index.ts';
import { inMainCheckout } from '../../git/repository.ts';
import { disk } from '../../host/disk.ts';
import { MOUNT_ROOT_VARIABLE } from '../../host/drive-source.ts';
import type { Environment } from '../../host/environment.ts';
import { causeOf, errorCode } from '../../host/errors.ts';
import { targetIdentityOf, unlessMissing } from '../../host/file-system.ts';
import { createGit } from '../../host/git.ts';
import { ancestry } from '../../paths/drive-map.ts';
import { relayScript } from '../install/hooks-folder.ts';
import { installedDependency, isLocal, isSameFile, ownScript } from '../program.ts';
import type { AgentSetup } from './agent-setup.ts';

const PROBE_SECONDS = 30;
/** `D:\d\probe`, below the mount root. */
const STAGED_LITTER = ['d', 'd', 'probe'];

/** Says what is known of the entry. Throws if it does not work, or cannot be trusted to. */
export async function verifyEntry(entry: HookEntry, setup: AgentSetup, environment: Environment): Promise<string> {
  const { program, fault, agent = DEFAULT_AGENT } = entry;
  if (fault) throw new Error(fault);
  if (agent !== setup.agent.name) throw new Error(`it does not have --agent ${setup.agent.name}`);
  if (program.kind === 'runner') return `Runs ${program.words.join(' ')}, which was not probed`;

  const node = program.kind === 'path' ? program.node : 'node';
  if (!/^node(\.exe)?$/.test(node) && !isSameFile(node, process.execPath)) {
    throw new Error(`it is started by ${node}, so it was not probed`);
  }
  const script = await scriptOf(program, environment);
  const relay = relayScript(environment);
  if ((script === relay || isLocal(script)) && !targetIdentityOf(disk, script)) {
    const isDependency = startsDependency(program);
    throw new Error(
      isDependency
        ? "it finds no drive-litter among the project's dependencies"
        : `it runs ${script}, which does not exist`,
    );
  }
  const trusted = [relay, ownScript()].find((ours) => isSameFile(script, ours));
  if (trusted) {
    probe([node, trusted, ...argumentsOf(entry)], entry.hook, setup, environment.env);
    return 'Answered a probe';
  }
  if (program.kind !== 'path') return "Runs the project's own copy, which was not probed";
  throw new Error(
    `it runs ${script}${entry.usesShell ? ' through a shell' : ''}, which is not this copy and was not probed`,
  );
}

/** The file that the entry would start. */
async function scriptOf(program: Exclude<Program, { kind: 'runner' }>, environment: Environment): Promise<string> {
  const { cwd, env } = environment;
  if (program.kind === 'path') return program.script;
  const installed = startsDependency(program) ? installedDependency(cwd) : undefined;
  if (installed) return installed;
  if (program.kind === 'relative') return resolve(cwd, program.script);
  const main = await inMainCheckout(createGit(env), cwd).catch(() => cwd);
  return installedDependency(main) ?? relayScript(environment);
}

/** Each gives the hook something to object to, since a hook that does not work is silent too. */
function questionFor(
  hook: HookName,
  { agent }: AgentSetup,
  cwd: string,
): [input: string, answer: string, exitCode: number] {
  if (hook === 'session-start') return [JSON.stringify({ cwd }), 'drive-litter clean D:/d', 0];
  // Any call that it could read would be recorded as the user's.
  if (hook === 'post-tool-use') return ['probe', 'Its input could not be read', 0];
  const payload = { ...agent.samplePayload('export MSYS_NO_PATHCONV=1'), cwd };
  const { exitCode = 0 } = agent.writeReply({ refusal: 'probe' }, hook, payload);
  return [JSON.stringify(payload), 'drive-litter refused this call', exitCode];
}

/** Starts a hook on a staged drive and the default config. Throws unless it answers rightly. */
function probe([program = '', ...args]: string[], hook: HookName, setup: AgentSetup, env: NodeJS.ProcessEnv): void {
  const cwd = fs.mkdtempSync(join(tmpdir(), 'drive-litter-probe-'));
  const [input, answer, exitCode] = questionFor(hook, setup, cwd);
  const staged = join(cwd, ...STAGED_LITTER);
  const scratch = { [MOUNT_ROOT_VARIABLE]: cwd, DRIVE_LITTER_CONFIG: join(cwd, 'no-config') };
  // Nothing can be made below a file, so the hook keeps no state.
  const noState = { XDG_STATE_HOME: staged, LOCALAPPDATA: staged };
  const configAt = args.findIndex((word) => word.startsWith('--config'));
  if (configAt >= 0) args.splice(configAt, args[configAt] === '--config' ? 2 : 1);
  try {
    fs.outputFileSync(staged, '');
    const { error, status, stdout, stderr } = spawnSync(program, args, {
      cwd,
      env: { ...env, ...scratch, ...noState },
      input,
      encoding: 'utf8',
      timeout: PROBE_SECONDS * 1000,
      windowsHide: true,
    });
    if (errorCode(error) === 'ENOENT') throw new Error(`it cannot start: ${program} is not on the PATH`);
    if (error) throw new Error(`it did not answer a probe: ${causeOf(error)}`);
    if (status !== exitCode || !stdout.includes(answer)) {
      const output = (stdout || stderr).trim().slice(0, 300);
      throw new Error(`it answered a probe wrongly, with exit code ${status}: ${output}`);
    }
  } finally {
    unstage(staged);
  }
}

/** Removes only what was staged: nothing here deletes recursively. */
function unstage(file: string): void {
  try {
    disk.rmSync(file, { force: true });
    for (const folder of ancestry(dirname(file)).slice(0, STAGED_LITTER.length))
      unlessMissing(() => disk.rmdirSync(folder));
  } catch (error) {
    if (errorCode(error) !== 'ENOTEMPTY') throw error;
  }
}
