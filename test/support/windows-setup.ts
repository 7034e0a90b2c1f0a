import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';

const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
export const RIG = join(cache, 'drive-litter', 'windows-rig');

export function setup() {
  if (process.platform !== 'win32') execFileSync('bash', ['scripts/setup-windows-rig.sh', RIG], { stdio: 'inherit' });
}
