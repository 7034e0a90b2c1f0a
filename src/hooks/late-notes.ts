// Gemini CLI lets a hook speak to the model only after a call, and then shows it only the corrected command. So the
// reasons for a correction wait in a file, which is named after the call.
import { dirname, join } from 'node:path';
import { disk } from '../host/disk.ts';
import type { Environment } from '../host/environment.ts';
import { entryAt, namesIn, unlessMissing } from '../host/file-system.ts';
import { looksFolder } from '../trace/observe/looks.ts';
import { digest } from './say-once.ts';

const PREFIX = 'correction-';

/** The note on a call that the person turned down is never taken. */
const LONGEST_WAIT_MS = 24 * 60 * 60 * 1000;

/** `call` is any text that tells the call from others, and is the same before and after it. */
export function leaveNote(environment: Environment, call: string, note: string): void {
  const path = notePath(environment, call);
  const folder = dirname(path);
  disk.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of namesIn(disk, folder).filter((each) => each.startsWith(PREFIX))) {
    const isStale = (entryAt(disk, join(folder, name))?.mtimeMs ?? Date.now()) < Date.now() - LONGEST_WAIT_MS;
    if (isStale) unlessMissing(() => disk.unlinkSync(join(folder, name)));
  }
  disk.writeFileSync(path, note, { mode: 0o600 });
}

export function takeNote(environment: Environment, call: string): string | undefined {
  const path = notePath(environment, call);
  return unlessMissing(() => {
    const note = disk.readFileSync(path, 'utf8');
    disk.unlinkSync(path);
    return note;
  });
}

function notePath(environment: Environment, call: string): string {
  // A clash would only misplace a note.
  return join(looksFolder(environment), `${PREFIX}${digest(call)}.txt`);
}
