import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** The text of a file that a user saved: UTF-8, or whichever encoding its byte order mark names. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
