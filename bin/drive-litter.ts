#!/usr/bin/env node
import { isHookName } from '../src/hooks/catalog.ts';
import { startHook } from '../src/hooks/start.ts';

const args = process.argv.slice(2);
const [verb, hook, ...options] = args;

if (verb === 'hook' && isHookName(hook) && !options.includes('--help') && !options.includes('-h')) {
  void startHook(hook, options);
} else {
  void import('../src/cli/main.ts').then(({ main }) => main(args));
}
