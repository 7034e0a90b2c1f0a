import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { disk } from '../../host/disk.ts';
import { MOUNT_ROOT_VARIABLE } from '../../host/drive-source.ts';
import { causeOf, errorCode } from '../../host/errors.ts';
import { unlessMissing } from '../../host/file-system.ts';
import { ancestry } from '../../paths/drive-map.ts';
import { HOOK_EVENTS, type HookName } from '../install/hook-names.ts';

const PROBE_SECONDS = 30;
/** `D:\d\probe`, below the mount root. */
const STAGED_LITTER = ['d', 'd', 'probe'];

/** Each gives the hook something to object to, since a hook that does not work is silent too. */
const PROBES = {
  'session-start': { payload: { source: 'startup' }, exitCode: 0, answer: 'drive-litter clean D:/d' },
  'pre-tool-use': {
    payload: { tool_name: 'Bash', tool_input: { command: 'export MSYS_NO_PATHCONV=1' } },
    exitCode: 2,
    answer: '"permissionDecision":"deny"',
  },
};

/** Starts a hook as Claude Code would, on a staged drive and the default config. Throws unless it answers rightly. */
export function probeHook(hook: HookName, [program = '', ...args]: string[], env: NodeJS.ProcessEnv): void {
  const { payload, exitCode, answer } = PROBES[hook];
  const cwd = disk.mkdtempSync(join(tmpdir(), 'drive-litter-probe-'));
  try {
    disk.outputFileSync(join(cwd, ...STAGED_LITTER), '');
    const { error, status, stdout, stderr } = spawnSync(program, args, {
      cwd,
      env: { ...env, [MOUNT_ROOT_VARIABLE]: cwd, DRIVE_LITTER_CONFIG: join(cwd, 'no-config') },
      input: JSON.stringify({ hook_event_name: HOOK_EVENTS[hook], cwd, ...payload }),
      encoding: 'utf8',
      timeout: PROBE_SECONDS * 1000,
      windowsHide: true,
    });
    if (errorCode(error) === 'ENOENT') throw new Error(`it cannot start: ${program} is not on the PATH`);
    if (error) throw new Error(`it did not answer a probe: ${causeOf(error)}`);
    if (status !== exitCode || !stdout.includes(answer)) {
      throw new Error(
        `it answered a probe wrongly, with exit code ${status}: ${(stdout || stderr).trim().slice(0, 300)}`,
      );
    }
  } finally {
    unstage(cwd);
  }
}

/** Removes only what was staged: nothing here deletes recursively. */
function unstage(mountRoot: string): void {
  const file = join(mountRoot, ...STAGED_LITTER);
  try {
    disk.rmSync(file, { force: true });
    for (const folder of ancestry(dirname(file)).slice(0, STAGED_LITTER.length))
      unlessMissing(() => disk.rmdirSync(folder));
  } catch (error) {
    if (errorCode(error) !== 'ENOTEMPTY') throw error;
  }
}
