import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const SCRIPT = fileURLToPath(new URL('nest.cjs', import.meta.url));

/** Makes `depth` nested folders and returns what removes them, in a process that is free of the Windows layer. */
export function nest(folder: string, depth: number): () => void {
  const run = (action: string): void => {
    execFileSync(process.execPath, [SCRIPT, action, folder, String(depth)], {
      env: { ...process.env, NODE_OPTIONS: '' },
    });
  };
  run('make');
  return () => run('remove');
}
