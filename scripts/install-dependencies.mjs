// Lets `npm test`, `npm run demo` and an install from a git URL work on a fresh clone.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  // A global install passes its own flags down through the environment, so each one is set again here.
  const flags = ['--include=dev', '--global=false', '--dry-run=false', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...flags], { stdio: ['ignore', 2, 2] });
}
