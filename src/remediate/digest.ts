import { createHash, type Hash } from 'node:crypto';
import { basename, join } from 'node:path';
import { agreements, chunksOf } from '../git/file-contents.ts';
import { UserError } from '../host/errors.ts';
import { entryAt, linkTargetOf } from '../host/file-system.ts';
import type { RunHost } from './run-host.ts';
import { shown } from './safe-files.ts';

/** Not the proof's own buffers, since these are held across a pause. */
const [FIRST_BUFFER, SECOND_BUFFER] = [Buffer.allocUnsafe(1024 * 1024), Buffer.allocUnsafe(1024 * 1024)];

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
    else if (stats.isFile()) await addContent(host, hash.update(`file ${stats.size}\0`), hostPath);
    else if (!stats.isDirectory()) throw oddEntryError(host, hostPath);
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

async function addContent(host: RunHost, hash: Hash, file: string): Promise<void> {
  host.say?.(`Comparing ${basename(file)}`);
  for (const chunk of chunksOf(host.disk, file, FIRST_BUFFER)) {
    hash.update(chunk);
    await host.checkpoint();
  }
}

/** Whether two files, links or trees both exist and hold the same bytes. */
export async function haveSameContent(host: RunHost, left: string, right: string): Promise<boolean> {
  const { disk } = host;
  const [one, other] = [entryAt(disk, left), entryAt(disk, right)];
  if (!one || !other) return false;
  if (one.isSymbolicLink()) return other.isSymbolicLink() && linkTargetOf(disk, left).equals(linkTargetOf(disk, right));
  if (one.isFile()) return other.isFile() && one.size === other.size && haveSameBytes(host, left, right, one.size);
  if (!one.isDirectory()) throw oddEntryError(host, left);
  if (!other.isDirectory()) return false;
  const names = disk.readdirSync(left).sort();
  if (names.join('/') !== disk.readdirSync(right).sort().join('/')) return false;
  for (const name of names) if (!(await haveSameContent(host, join(left, name), join(right, name)))) return false;
  return true;
}

async function haveSameBytes(host: RunHost, left: string, right: string, size: number): Promise<boolean> {
  host.say?.(`Comparing ${basename(left)}`);
  let read = 0;
  function* counting(chunks: Iterable<Buffer>): Generator<Buffer> {
    for (const chunk of chunks) {
      read += chunk.length;
      yield chunk;
    }
  }
  const leftChunks = counting(chunksOf(host.disk, left, FIRST_BUFFER));
  for (const agrees of agreements(leftChunks, chunksOf(host.disk, right, SECOND_BUFFER))) {
    if (!agrees) return false;
    await host.checkpoint();
  }
  // Two reads that end early must never let different files pass for identical.
  if (read < size) throw new UserError(`${shown(host, left)} shrank while it was being read`);
  return true;
}

function oddEntryError(host: RunHost, hostPath: string): UserError {
  return new UserError(`${shown(host, hostPath)} is not a file, a folder or a link`);
}
