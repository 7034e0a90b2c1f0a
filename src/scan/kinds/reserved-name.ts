import { type KindDefinition, stray } from './detector.ts';

// Git's own list. It has LPT0 but not COM0.
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|com[1-9]|lpt\d) *(?:[.:]|$)/i;

/** The device that Windows takes this name for, whatever its extension. */
export function deviceNamedBy(name: string): string | undefined {
  return DEVICE.exec(name)?.[1]?.toLowerCase();
}

/** `nul`, `con` and `aux.c`. Only what a redirect makes is high, since `aux.c` may be someone's source file. */
export const reservedName: KindDefinition = {
  label: 'reserved name',
  inProject: () => ({
    names: DEVICE,
    judge(entry) {
      const device = deviceNamedBy(entry.name);
      const isRedirect = /^(nul|con)$/i.test(entry.name) && !entry.isDirectory();
      if (!isRedirect)
        return stray('low', `${device} names a device, so Explorer cannot delete it and git cannot check it out`);
      const evidence = `${device} is a device only to cmd and Windows programs; in Git Bash, >${device} makes a file`;
      return { ...stray('high', evidence), isThrowaway: device === 'nul' };
    },
  }),
  origin: () => ({ by: 'path' }),
};
