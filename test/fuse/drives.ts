// Real file systems in place of a sandbox's drives.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { sandbox, writeFile } from '../support/sandbox.ts';

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' }).trim();

export const FILE_SYSTEMS = {
  NTFS: { format: ['mkntfs', '-FQq'], mount: ['ntfs-3g', '-o', 'windows_names'] },
  'NTFS that ignores case': { format: ['mkntfs', '-FQq'], mount: ['lowntfs-3g', '-o', 'windows_names,ignore_case'] },
  exFAT: { format: ['mkfs.exfat'], mount: ['mount.exfat-fuse'] },
};

/** A driver goes on writing after `umount` has returned. */
function isServed(device) {
  return readdirSync('/proc').some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').includes(device);
    } catch {
      return false;
    }
  });
}

/** `fileSystems` maps a letter to one of the above. C: stays a plain folder. */
export function realDrives(fileSystems) {
  const box = sandbox(`c${Object.keys(fileSystems).join('')}`);
  const drives = Object.entries(fileSystems).map(([letter, name]) => {
    const { format, mount } = FILE_SYSTEMS[name];
    const image = writeFile(join(box.folder, `${letter}.img`));
    truncateSync(image, 64 * 2 ** 20);
    run(...format, image);
    const [device, root] = [run('losetup', '--find', '--show', image), box.at(`${letter}:`)];
    const plug = () => run(...mount, device, root);
    async function unplug() {
      run('umount', root);
      await vi.waitUntil(() => !isServed(device), { timeout: 30_000 });
    }
    plug();
    onTestFinished(() => unplug().finally(() => run('losetup', '--detach', device)));
    return { plug, unplug };
  });

  return {
    ...box,
    run: (...args) => box.run(args, { withoutWindowsFs: true }),

    /** Leaves only what reached the image, and numbers exFAT's files anew. */
    async replug() {
      for (const { plug, unplug } of drives) await unplug().then(plug);
    },

    /** Writes the reparse point that `mklink /J` does. Linux shows it as a link once the drive is plugged in again. */
    junction(path, target) {
      const [substitute, printed] = [`\\??\\${target}`, target].map((name) => Buffer.from(`${name}\0`, 'utf16le'));
      const header = Buffer.alloc(16);
      header.writeUInt32LE(0xa0000003);
      const [first, second] = [substitute.length, printed.length];
      const fields = [8 + first + second, 0, 0, first - 2, first, second - 2];
      fields.forEach((value, index) => header.writeUInt16LE(value, 4 + 2 * index));
      box.mkdir(path);
      const value = `0x${Buffer.concat([header, substitute, printed]).toString('hex')}`;
      run('setfattr', '--no-dereference', '--name', 'system.ntfs_reparse_data', '--value', value, box.at(path));
    },
  };
}
