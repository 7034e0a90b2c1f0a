import { type KindDefinition, stray } from './detector.ts';

const SUFFIX = /\.exe\.stackdump$/i;
const CAUSE = 'an MSYS or Cygwin program that crashes leaves this dump in its folder';

/** `bash.exe.stackdump`. */
export const stackdump: KindDefinition = {
  label: 'MSYS crash dump',
  inProject: () => ({
    names: SUFFIX,
    only: 'files',
    judge: () => ({ ...stray('high', CAUSE), isThrowaway: true }),
  }),
  origin: (name) => ({ by: 'side-effect', reason: CAUSE, program: name.replace(SUFFIX, '') }),
};
