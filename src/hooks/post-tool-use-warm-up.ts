import { join } from 'node:path';
import { disk } from '../host/disk.ts';
import { MOUNT_ROOT_VARIABLE } from '../host/drive-source.ts';
import { postToolUse } from './post-tool-use.ts';

/** A look compiles little until it has a drive to read, so it is given a pretend one in a new temporary folder. */
export async function warmUpPostToolUse(): Promise<void> {
  const folder = disk.mkdtempSync(join(process.getBuiltinModule('node:os').tmpdir(), 'drive-litter-'));
  try {
    for (const file of ['c/tmp/old/a', 'c/app/a']) disk.outputFileSync(join(folder, file), '');
    const env = { HOME: folder, [MOUNT_ROOT_VARIABLE]: folder };
    const call = { agent: '', tool: '', command: 'ls /tmp/old', cwd: join(folder, 'c', 'app') };
    for (let look = 0; look < 2; look++) {
      await postToolUse({ ...call, shell: 'bash' }, { env, cwd: folder, platform: 'linux' });
    }
  } finally {
    disk.rmSync(folder, { recursive: true, force: true });
  }
}
