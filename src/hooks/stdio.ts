// Plain reads and writes: setting up process.stdin and process.stdout would cost more than the rest of a hook.
import { readSync, writeSync } from 'node:fs';
import type { Output } from '../agents/agent.ts';
import { errorCode } from '../host/errors.ts';
import { asciiJson } from '../json/plain.ts';

const CHUNK_BYTES = 64 * 1024;

/** Undefined if there is more than `limit`. */
export function readInput(limit: number): string | undefined {
  let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let length = 0;
  while (length <= limit) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(length * 4, limit + 1));
    const count = transfer(() => readSync(0, buffer, length, buffer.length - length, null));
    if (count === 0) return buffer.toString(undefined, 0, length);
    length += count;
  }
  return undefined;
}

/** For a hook that must not wait on input that never ends. Slower to start than `readInput`. */
export function readInputWithin(milliseconds: number): Promise<string> {
  return new Promise((resolve) => {
    let text = '';
    const finish = (): void => resolve(text);
    process.stdin.setEncoding('utf8').on('end', finish).on('error', finish);
    process.stdin.on('data', (chunk: string) => {
      if (text.length < CHUNK_BYTES) text += chunk;
    });
    // Timers run before I/O, so on a busy machine the input may be waiting.
    setTimeout(() => setImmediate(finish), milliseconds);
  });
}

/** Ends the process, whatever is still pending. */
export function respond({ json, stderr, exitCode = 0 }: Output): never {
  if (JSON.stringify(json) !== '{}') writeAll(1, `${asciiJson(json)}\n`);
  if (stderr) writeAll(2, stderr);
  process.exit(exitCode);
}

function writeAll(descriptor: 1 | 2, text: string): void {
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    const count = transfer(() => writeSync(descriptor, rest));
    if (count === 0) return;
    rest = rest.subarray(count);
  }
}

/** The bytes moved, and none once the other end is closed. Waits for a pipe that was handed over non-blocking. */
function transfer(move: () => number): number {
  for (;;) {
    try {
      return move();
    } catch (error) {
      const code = errorCode(error);
      if (code === 'EOF' || code === 'EPIPE') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
