// Compares and hashes files in bounded memory. Every read is synchronous, so the buffers can be shared.
import { createHash } from 'node:crypto';
import type { FileReader } from '../host/file-system.ts';
import type { ObjectFormat } from './repository.ts';

/** Bytes that can be gone through more than once. Each chunk is valid only until the next is taken. */
type Content = () => Iterable<Buffer>;

const CHUNK_BYTES = 256 * 1024;
const [FIRST_BUFFER, SECOND_BUFFER] = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.allocUnsafe(CHUNK_BYTES)];

/** In a file with any of these, a CR before an LF may well be data. UTF-16 has them too. */
const BINARY_BYTE = /[\0-\x07\x0e-\x1a\x1c-\x1f]/;

export function* chunksOf(files: FileReader, hostPath: string, buffer: Buffer): Generator<Buffer> {
  const descriptor = files.openSync(hostPath, 'r');
  try {
    for (;;) {
      const length = files.readSync(descriptor, buffer, 0, buffer.length, null);
      if (length === 0) return;
      yield buffer.subarray(0, length);
    }
  } finally {
    files.closeSync(descriptor);
  }
}

/** A small file is read once, and a large one each time that it is gone through. */
function contentOf(files: FileReader, hostPath: string, size: number, buffer = FIRST_BUFFER): Content {
  if (size >= CHUNK_BYTES) return () => chunksOf(files, hostPath, buffer);
  const descriptor = files.openSync(hostPath, 'r');
  try {
    const length = files.readSync(descriptor, buffer, 0, CHUNK_BYTES, null);
    if (length !== size) return () => chunksOf(files, hostPath, buffer);
    const whole = [buffer.subarray(0, length)];
    return () => whole;
  } finally {
    files.closeSync(descriptor);
  }
}

function isText(content: Content): boolean {
  for (const chunk of content()) if (BINARY_BYTE.test(chunk.toString('latin1'))) return false;
  return true;
}

function withLineEndings(content: Content, ending: '\n' | '\r\n'): Content {
  return function* () {
    let held = '';
    for (const chunk of content()) {
      const text = held + chunk.toString('latin1');
      // Its LF may start the next chunk.
      held = text.endsWith('\r') ? '\r' : '';
      yield Buffer.from(text.slice(0, text.length - held.length).replace(/\r?\n/g, ending), 'latin1');
    }
    if (held) yield Buffer.from(held);
  };
}

/** Says of each stretch in turn whether both sides have it, so that the caller can pause. It ends at the first no. */
export function* agreements(left: Iterable<Buffer>, right: Iterable<Buffer>): Generator<boolean> {
  const others = right[Symbol.iterator]();
  let other: Buffer | undefined;
  const refill = (): Buffer | undefined => {
    for (let next = others.next(); !next.done; next = others.next()) if (next.value.length > 0) return next.value;
    return undefined;
  };
  try {
    for (let chunk of left) {
      while (chunk.length > 0) {
        other ??= refill();
        const length = Math.min(chunk.length, other?.length ?? 0);
        if (!other || chunk.compare(other, 0, length, 0, length) !== 0) return yield false;
        other = length < other.length ? other.subarray(length) : undefined;
        yield true;
        if (length === chunk.length) break;
        chunk = chunk.subarray(length);
      }
    }
    if (other ?? refill()) yield false;
  } finally {
    others.return?.();
  }
}

function areEqual(left: Content, right: Content): boolean {
  for (const agrees of agreements(left(), right())) if (!agrees) return false;
  return true;
}

export type Likeness = 'identical' | 'line-endings' | 'different';

/** Of two regular files. A caller that has their sizes saves two calls to the disk. */
export function compareFiles(
  files: FileReader,
  leftPath: string,
  rightPath: string,
  leftSize = files.lstatSync(leftPath).size,
  rightSize = files.lstatSync(rightPath).size,
): Likeness {
  if (leftSize > 2 * rightSize || rightSize > 2 * leftSize) return 'different';
  const left = contentOf(files, leftPath, leftSize);
  const right = contentOf(files, rightPath, rightSize, SECOND_BUFFER);
  if (leftSize === rightSize && areEqual(left, right)) return 'identical';
  const isSameText = areEqual(withLineEndings(left, '\n'), withLineEndings(right, '\n')) && isText(left);
  return isSameText ? 'line-endings' : 'different';
}

function lengthOf(content: Content): number {
  let length = 0;
  for (const chunk of content()) length += chunk.length;
  return length;
}

function digestOf(content: Content, format: ObjectFormat, header = ''): string {
  const hash = createHash(format).update(header);
  for (const chunk of content()) hash.update(chunk);
  return hash.digest('hex');
}

export function blobIdOf(bytes: Buffer, format: ObjectFormat): string {
  return digestOf(() => [bytes], format, `blob ${bytes.length}\0`);
}

/** The id that git most likely gave a file: with LF endings if it is text, as `core.autocrlf` stores it. */
export function likeliestBlobIdOf(files: FileReader, hostPath: string, format: ObjectFormat, size: number): string {
  const content = contentOf(files, hostPath, size);
  if (!hasCr(content) || !isText(content)) return digestOf(content, format, `blob ${size}\0`);
  return convertedBlobId(content, '\n', format);
}

function hasCr(content: Content): boolean {
  for (const chunk of content()) if (chunk.includes(0x0d)) return true;
  return false;
}

function convertedBlobId(content: Content, ending: '\n' | '\r\n', format: ObjectFormat): string {
  const converted = withLineEndings(content, ending);
  return digestOf(converted, format, `blob ${lengthOf(converted)}\0`);
}

/** Every id under which git may hold a file: as it is and, if it is text, with either line ending. */
export function blobIdsOf(files: FileReader, hostPath: string, format: ObjectFormat): string[] {
  const { size } = files.lstatSync(hostPath);
  const content = contentOf(files, hostPath, size);
  const endings = isText(content) ? (['\n', '\r\n'] as const) : [];
  const converted = endings.map((ending) => convertedBlobId(content, ending, format));
  return [...new Set([digestOf(content, format, `blob ${size}\0`), ...converted])];
}

/** The name under which git-lfs stores a file. */
export function lfsIdOf(files: FileReader, hostPath: string): string {
  return digestOf(() => chunksOf(files, hostPath, FIRST_BUFFER), 'sha256');
}
