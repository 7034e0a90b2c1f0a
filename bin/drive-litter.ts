#!/usr/bin/env node
// Relays that are already in people's homes run this with only `require`, for Node's own modules, and `__dirname`.
import type * as Cli from '../src/cli/main.ts';
import { isHookName } from '../src/agents/agent.ts';
import { startHook } from '../src/hooks/start.ts';
import { loadBundle } from '../src/bundles/code-cache.ts';

const args = process.argv.slice(2);
const [verb, hook, ...options] = args;

if (verb === 'hook' && isHookName(hook) && !options.includes('--help') && !options.includes('-h')) {
  void startHook(hook, options);
} else {
  void (loadBundle(__dirname, 'cli', require).exports as typeof Cli).main(args);
}
