// The part of a hook call that is bundled into the entry. It has no code cache, so it must stay small.
import { existsSync, writeSync } from 'node:fs';
import type { HookName } from '../agents/agent.ts';
import { loadBundle } from '../bundles/code-cache.ts';
import { ENTRY_FILE, HOOKS_FOLDER, USE_COPY } from '../bundles/installation.ts';
import type * as Hooks from './main.ts';

/** Answers one call and ends the process. Exit 0 even for a damaged package, since some agents block on a crash. */
export async function startHook(hook: HookName, options: readonly string[]): Promise<never> {
  let input: string | undefined;
  try {
    const { exports } = loadBundle(__dirname, hook, require, () => answerFromCopy([hook, ...options], input));
    return await (exports as typeof Hooks).main(hook, options, (text) => (input = text));
  } catch (error) {
    const cause = Reflect.has(process, 'getBuiltinModule')
      ? `It is damaged, or has a bug: ${String(error)}`
      : `Node ${process.version} is too old for it.`;
    const systemMessage = `drive-litter did not check this call. ${cause}`;
    writeSync(1, `${JSON.stringify({ systemMessage })}\n`);
    return process.exit(0);
  }
}

/** Ends the process, unless the person has no copy or this is it. `input` is what has been read of the call. */
function answerFromCopy(args: string[], input: string | undefined): void {
  const { homedir } = require('node:os') as typeof import('node:os');
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const relay = `${homedir()}/${HOOKS_FOLDER}/${ENTRY_FILE}`;
  if (process.env[USE_COPY] || !existsSync(relay)) return;
  const { status } = spawnSync(process.execPath, [relay, 'hook', ...args], {
    input,
    env: { ...process.env, [USE_COPY]: '1' },
    stdio: [input === undefined ? 'inherit' : 'pipe', 'inherit', 'inherit'],
    windowsHide: true,
  });
  if (status === 0 || status === 2) process.exit(status);
}
