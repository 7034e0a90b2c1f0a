import { closeSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';

export const MAX_LINE_BYTES = 8 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
const [LF, CR] = [0x0a, 0x0d];

export interface FileLine {
  number: number;
  /** UTF-8 without the line ending, and valid only until the next line is read. Undefined past MAX_LINE_BYTES. */
  bytes: Buffer | undefined;
}

/** The lines of a file of any size, in bounded memory. They stay bytes, since most are passed over undecoded. */
export function* readLines(path: string): Generator<FileLine> {
  let number = 0;
  let unfinished: Buffer[] = [];
  let length = 0;

  function finish(last: Buffer): FileLine {
    const isTooLong = length + last.length > MAX_LINE_BYTES;
    const bytes = isTooLong ? undefined : length > 0 ? Buffer.concat([...unfinished, last]) : last;
    unfinished = [];
    length = 0;
    return { number: ++number, bytes: bytes?.[bytes.length - 1] === CR ? bytes.subarray(0, -1) : bytes };
  }

  for (const chunk of readUtf8(path)) {
    let start = 0;
    for (let end = chunk.indexOf(LF); end >= 0; end = chunk.indexOf(LF, start)) {
      yield finish(chunk.subarray(start, end));
      start = end + 1;
    }
    length += chunk.length - start;
    if (length <= MAX_LINE_BYTES) unfinished.push(Buffer.from(chunk.subarray(start)));
  }
  if (length > 0) yield finish(Buffer.alloc(0));
}

/** Only a file with a byte order mark goes through a decoder. */
function* readUtf8(path: string): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const read = (): Buffer => buffer.subarray(0, readSync(file, buffer));
    let chunk = read();
    const encoding = getBOMEncoding(chunk);
    const decoder = encoding && new TextDecoder(encoding);
    for (; chunk.length > 0; chunk = read())
      yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  } finally {
    closeSync(file);
  }
}
