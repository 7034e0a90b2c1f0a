import { QUARANTINE_FOLDER } from '../finding.ts';
import { creationTime } from '../walk.ts';
import { type KindDefinition, type RootRule, stray } from './detector.ts';

const WINDOWS_FOLDERS = new Set([
  '$getcurrent',
  '$recycle.bin',
  '$sysreset',
  '$windows.~bt',
  '$windows.~ws',
  '$winreagent',
  'boot',
  'config.msi',
  'documents and settings',
  'efi',
  'esd',
  'inetpub',
  'msocache',
  'onedrivetemp',
  'perflogs',
  'program files',
  'program files (arm)',
  'program files (x86)',
  'programdata',
  'recovery',
  'system volume information',
  'users',
  'windows',
  'windows.old',
  'windowsapps',
  'wpsystem',
  'wudownloadcache',
]);

/** Whether Windows, or drive-litter itself, makes a root folder of this name. */
export function isExpectedAtRoot(name: string): boolean {
  const lowerCase = name.toLowerCase();
  return WINDOWS_FOLDERS.has(lowerCase) || lowerCase === QUARANTINE_FOLDER || /^found\.\d{3}$/.test(lowerCase);
}

/** `D:\work`, from `/work/…`. Only its age gives it away, so its rule is made for each search. */
export const newRootFolder: KindDefinition = {
  label: 'new root folder',
  origin: () => ({ by: 'path' }),
  strictOnly: true,
};

export function madeSince(sinceMs: number): RootRule {
  return {
    route: () => [(name) => !isExpectedAtRoot(name)],
    judge({ hostPath }, isFolder, { files }) {
      if (!isFolder || creationTime(files.lstatSync(hostPath)) < sinceMs) return undefined;
      return stray('low', `it was created at the drive's root after ${new Date(sinceMs).toISOString()}`);
    },
  };
}
