import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BARE_NODE, type Benchmark, BUILT_COMMAND, type Job, medianSeconds, scratchMachine } from './harness.ts';

const OLD_FOLDERS = 2000;

function quietCall(folder: string, oldFolders: number): Job {
  const { env, mountRoot } = scratchMachine(folder);
  const app = join(mountRoot, 'd', 'app');
  for (const name of ['c/Users', 'c/Windows', 'd/app/src']) mkdirSync(join(mountRoot, name), { recursive: true });
  for (let file = 0; file < 30; file++) writeFileSync(join(app, `file${file}.json`), '');
  for (let old = 0; old < oldFolders; old++) mkdirSync(join(mountRoot, 'c', 'tmp', `old${old}`), { recursive: true });
  const payload = { session_id: 'bench', cwd: app, tool_name: 'Bash', tool_input: { command: 'npm test' } };
  return { argv: [...BUILT_COMMAND, 'hook', 'post-tool-use'], env, input: JSON.stringify(payload) };
}

export const benchmark: Benchmark = (folder) => {
  const clean = quietCall(join(folder, 'clean'), 0);
  const littered = quietCall(join(folder, 'littered'), OLD_FOLDERS);
  const seconds = medianSeconds({ bare: { argv: BARE_NODE, env: clean.env }, clean, littered }, 60);
  return [
    { name: 'a quiet post-tool-use / node -e 0', value: seconds.clean / seconds.bare, limit: 1.4, unit: 'x' },
    { name: 'the same beside a large old C:\\tmp', value: seconds.littered / seconds.bare, limit: 1.4, unit: 'x' },
  ];
};
