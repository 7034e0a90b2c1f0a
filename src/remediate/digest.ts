import { createHash, type Hash } from 'node:crypto';
import { basename, join } from 'node:path';
import { UserError } from '../host/errors.ts';
import { entryAt, linkTargetOf } from '../host/file-system.ts';
import { shown } from './safe-files.ts';
import type { RunHost } from './run-host.ts';

const chunk = Buffer.allocUnsafe(1024 * 1024);

/** A SHA-256 over the names, contents and link targets of a file or tree, less the files in it that are `excepted`. */
export async function digestOf(
  host: RunHost,
  root: string,
  excepted?: (folder: string, name: string) => boolean,
): Promise<string> {
  const { disk } = host;
  const hash = createHash('sha256');

  async function add(hostPath: string): Promise<void> {
    const stats = disk.lstatSync(hostPath);
    if (stats.isSymbolicLink()) hash.update('link ').update(linkTargetOf(disk, hostPath)).update('\0');
    else if (stats.isFile()) await addContent(host, hash.update(`file ${stats.size}\0`), hostPath, stats.size);
    else if (!stats.isDirectory()) throw new UserError(`${shown(host, hostPath)} is not a file, a folder or a link`);
    else {
      for (const name of disk.readdirSync(hostPath).sort()) {
        if (excepted?.(hostPath, name) && disk.lstatSync(join(hostPath, name)).isFile()) continue;
        hash.update(`name ${name}\0`);
        await add(join(hostPath, name));
      }
      hash.update('end\0');
    }
  }
  await add(root);
  return hash.digest('hex');
}

async function addContent(host: RunHost, hash: Hash, file: string, size: number): Promise<void> {
  const { disk } = host;
  host.say?.(`Comparing ${basename(file)}`);
  const descriptor = disk.openSync(file, 'r');
  try {
    for (let offset = 0; offset < size; ) {
      const length = disk.readSync(descriptor, chunk, 0, chunk.length, offset);
      // A short read must never let two different files pass for identical.
      if (length === 0) throw new UserError(`${shown(host, file)} shrank while it was being read`);
      hash.update(chunk.subarray(0, length));
      offset += length;
      await host.checkpoint();
    }
  } finally {
    disk.closeSync(descriptor);
  }
}

/** Whether two files, links or trees both exist and hold the same. */
export async function haveSameContent(host: RunHost, left: string, right: string): Promise<boolean> {
  const [one, other] = [entryAt(host.disk, left), entryAt(host.disk, right)];
  if (!one || !other || (one.isFile() && one.size !== other.size)) return false;
  const isComparable = one.isFile()
    ? other.isFile()
    : one.isDirectory()
      ? other.isDirectory()
      : one.isSymbolicLink() && other.isSymbolicLink();
  return isComparable && (await digestOf(host, left)) === (await digestOf(host, right));
}
