// What a person's settings start. `install` writes it into their home folder twice, under the names of the entry and of
// OpenCode's plugin, and it hands over to the file of that name. It meets later packages, so it knows nothing else of them.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import type * as Plugin from '../agents/opencode/plugin.ts';
import { ENTRY_FILE, type Installation, PLUGIN_FILE, packageDist, USE_COPY } from '../bundles/installation.ts';

declare const INSTALLATION: Installation;

if (__filename.endsWith(PLUGIN_FILE)) {
  const { createPlugin } = fromPackageOrCopy(loadPlugin);
  // Each of its calls comes through the relay again, since the package may go while OpenCode runs.
  const relayed: typeof createPlugin = (context, hooks) => createPlugin(context, hooks, __dirname);
  module.exports = { createPlugin: relayed };
} else if ('getBuiltinModule' in process || !ranOnInstalledNode()) {
  fromPackageOrCopy(runEntry);
}

function fromPackageOrCopy<Result>(start: (dist: string) => Result): Result {
  const dist = process.env[USE_COPY] ? undefined : packageDist(INSTALLATION, process.env);
  try {
    if (dist) return start(dist);
  } catch {
    // Only part of the package is left.
  }
  return start(`${__dirname}/${INSTALLATION.copy}`);
}

function loadPlugin(dist: string): typeof Plugin {
  const plugin = require(`${dist}/${PLUGIN_FILE}`) as typeof Plugin;
  if (!plugin.createPlugin) throw new Error(`${dist}/${PLUGIN_FILE} is empty`);
  return plugin;
}

/** Not by `require`, whose search would take most of the relay's time. The entry needs only these two names. */
function runEntry(dist: string): void {
  const filename = `${dist}/${ENTRY_FILE}`;
  const source = readFileSync(filename, 'utf8').replace('#!', '//');
  if (!source) throw new Error(`${filename} is empty`);
  new Script(`(function (require, __dirname) {${source}\n})`, { filename }).runInThisContext()(require, dist);
}

function ranOnInstalledNode(): boolean {
  if (INSTALLATION.node === process.execPath) return false;
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const args = [__filename, ...process.argv.slice(2)];
  const { error, status } = spawnSync(INSTALLATION.node, args, { stdio: 'inherit', windowsHide: true });
  process.exitCode = status ?? 0;
  return !error;
}
