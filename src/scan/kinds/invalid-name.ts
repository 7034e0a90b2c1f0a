import { type KindDefinition, stray } from './detector.ts';
import { deviceNamedBy } from './reserved-name.ts';

const ENDS_IN_MARK = /[. ]$/;
const FINAL_MARK = 'Windows drops a final dot or space, so Explorer cannot delete it and git cannot check it out';

/** `report.` and `notes `. Low on disk: only the name is wrong, and it may hold real work. */
export const invalidName: KindDefinition = {
  label: 'name that Windows cannot use',
  inProject: () => ({
    names: ENDS_IN_MARK,
    judge: () => stray('low', FINAL_MARK),
  }),
  origin: () => ({ by: 'path' }),
};

/** Why Git for Windows would refuse to check out this name, if it would. */
export function whyNoCheckout(name: string): string | undefined {
  const device = deviceNamedBy(name);
  const [forbidden] = /[<>:"|?*\\\x00-\x1f]/.exec(name) ?? [];
  if (device) return `${device} names a device, so git cannot check it out on Windows`;
  if (forbidden) return `Windows allows no ${forbidden} in a name, so git cannot check it out there`;
  if (/^git~1$/i.test(name)) return 'it is the short name of .git, so git refuses to check it out';
  return ENDS_IN_MARK.test(name) ? FINAL_MARK : undefined;
}
