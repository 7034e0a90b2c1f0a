// A small file that belongs to the user, read so that it can be written back as they saved it.
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { truncateSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { causeOf, UserError } from './errors.ts';
import { diskReader, exists, unlessMissing } from './file-system.ts';

export interface TextFile {
  path: string;
  /** Undefined when there is no such file. */
  bytes: Buffer | undefined;
  text: string;
}

const MAX_BYTES = 4 * 1024 * 1024;

/** Follows links. Refuses what could block or flood the reader. */
export function readTextFile(path: string): TextFile {
  const stats = unlessMissing(() => diskReader.statSync(path, { throwIfNoEntry: false }));
  if (!stats) return { path, bytes: undefined, text: '' };
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > MAX_BYTES) throw new Error('it is larger than 4 MiB');
  const bytes = diskReader.readFileSync(path);
  return { path, bytes, text: decodeText(bytes) };
}

/** Throws unless `replaceText` would keep all that it is not asked to change. */
export function requireReplaceable(file: TextFile): void {
  const obstacle = obstacleTo(file);
  if (obstacle) throw new UserError(`Cannot change ${file.path}: ${obstacle}`);
}

function obstacleTo(file: TextFile): string | undefined {
  const { path, bytes, text } = file;
  if (!bytes) return exists(diskReader, path) ? 'it is a link to a file that does not exist' : undefined;
  if (!encodeLike(file, text).equals(bytes)) return 'it is not valid UTF-8 or UTF-16; save it as UTF-8';
  return diskReader.statSync(path).mode & 0o222 ? undefined : 'it is read-only';
}

/**
 * In the file's own encoding, through a link, and atomically unless it is a hard link. Refuses if the file has changed
 * since it was read.
 */
export async function replaceText(file: TextFile, text: string): Promise<void> {
  const { writeFile } = await import('atomically');
  try {
    if (readTextFile(file.path).text !== file.text) throw new Error('it changed after the plan was made');
    const bytes = encodeLike(file, text);
    if (file.bytes && diskReader.statSync(file.path).nlink > 1) overwrite(file.path, file.bytes, bytes);
    // Given a buffer, `atomically` takes a short write on a full disk for a whole one.
    else await writeFile(file.path, Readable.from([bytes]));
  } catch (error) {
    throw new UserError(`Cannot change ${file.path}: ${causeOf(error)}`, 'The file was left as it was.');
  }
}

/** A rename would part the file from its other names. It is cut last, so a full disk still has room for the old bytes. */
function overwrite(path: string, old: Buffer, bytes: Buffer): void {
  const put = (content: Buffer): void => {
    writeFileSync(path, content, { flag: 'r+' });
    truncateSync(path, content.length);
  };
  try {
    put(bytes);
  } catch (error) {
    put(old);
    throw error;
  }
}

function encodeLike({ bytes }: TextFile, text: string): Buffer {
  const encoding = bytes && getBOMEncoding(bytes);
  if (!encoding) return Buffer.from(text);
  const encoded = Buffer.from(`\ufeff${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? encoded.swap16() : encoded;
}

/** The text of a file that a user saved: UTF-8, or whichever encoding its byte order mark names. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
