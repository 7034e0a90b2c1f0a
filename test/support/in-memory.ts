// Drives on memfs, for whatever only reads. Git is never there.
import { resolve } from 'node:path';
import { createFsFromVolume, Volume } from 'memfs';
import { openMachine } from '../../src/scan/machine.ts';
import { everyDriveAnswers } from './core.ts';

export const at = (path: string) => resolve('/drives', path.charAt(0).toLowerCase(), path.slice(3));

/** Each file's content by its path. A final slash makes a folder. */
export async function inMemory(contents: Record<string, string>, cwd = 'C:/Users/me') {
  const entries = Object.entries({ 'C:/Users/me/': '', 'D:/': '', ...contents });
  const json = Object.fromEntries(entries.map(([path, content]) => [at(path), path.endsWith('/') ? null : content]));
  const files = createFsFromVolume(Volume.fromJSON(json));
  const home = at('C:/Users/me');
  const env = {
    DRIVE_ROOT_LITTER_MOUNT_ROOT: '/drives',
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: home,
    APPDATA: home,
  };
  const machine = await openMachine(
    { env, cwd: at(cwd), platform: process.platform },
    files as never,
    everyDriveAnswers,
  );
  return { machine, git: () => Promise.reject(new Error('git was asked')) };
}
