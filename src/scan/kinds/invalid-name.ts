import { type KindDefinition, stray } from './detector.ts';
import { deviceNamedBy } from './reserved-name.ts';

const ENDS_IN_MARK = /[. ]$/;
const FINAL_MARK = 'Windows drops a final dot or space, so Explorer cannot delete it and git cannot check it out';

const FORBIDDEN = /[<>:"|?*\\\x00-\x1f]/;
/** MSYS and WSL store each of those as the private-use character U+F000 above it. */
const STAND_IN = /[\uf001-\uf01f\uf022\uf02a\uf03a\uf03c\uf03e\uf03f\uf05c\uf07c]/;

/** `report.`, `notes ` and `what?`. Low on disk: only the name is wrong, and it may hold real work. */
export const invalidName: KindDefinition = {
  label: 'name that Windows cannot use',
  inProject: () => ({
    names: new RegExp([ENDS_IN_MARK, FORBIDDEN, STAND_IN].map(({ source }) => source).join('|')),
    judge: ({ name }) => stray('low', whyNoCheckout(name) ?? standInEvidence(name)),
  }),
  origin: () => ({ by: 'path' }),
};

function standInEvidence(name: string): string {
  const meant = String.fromCharCode((STAND_IN.exec(name)?.[0].charCodeAt(0) ?? 0) - 0xf000);
  return `Windows allows no ${meant} in a name, so Git Bash or WSL stored a stand-in that other programs show as a box`;
}

/** Why Git for Windows would refuse to check out this name, if it would. */
export function whyNoCheckout(name: string): string | undefined {
  const device = deviceNamedBy(name);
  const [forbidden] = FORBIDDEN.exec(name) ?? [];
  if (device) return `${device} names a device, so git cannot check it out on Windows`;
  if (forbidden) return `Windows allows no ${forbidden} in a name, so git cannot check it out there`;
  if (/^git~1$/i.test(name)) return 'it is the short name of .git, so git refuses to check it out';
  return ENDS_IN_MARK.test(name) ? FINAL_MARK : undefined;
}
