// The part of a hook call that is bundled into the entry. It has no code cache, so it must stay small.
import { writeSync } from 'node:fs';
import type { HookName } from '../agents/agent.ts';
import { loadBundle } from '../bundles/code-cache.ts';
import type * as Hooks from './main.ts';

/** Answers one call and ends the process. Exit 0 even for a damaged package, since some agents block on a crash. */
export async function startHook(hook: HookName, options: readonly string[]): Promise<never> {
  try {
    return await (loadBundle(__dirname, hook, require).exports as typeof Hooks).main(hook, options);
  } catch (error) {
    const cause = Reflect.has(process, 'getBuiltinModule')
      ? `It is damaged, or has a bug: ${String(error)}`
      : `Node ${process.version} is too old for it.`;
    const systemMessage = `drive-litter did not check this call. ${cause}`;
    writeSync(1, `${JSON.stringify({ systemMessage })}\n`);
    return process.exit(0);
  }
}
