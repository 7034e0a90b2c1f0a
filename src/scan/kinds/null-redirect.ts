import { type KindDefinition, stray } from './detector.ts';

/** Files named `$null`, `Out-Null` or `null`. The last is low, since a program that prints a null as a name makes it too. */
export const nullRedirect: KindDefinition = {
  label: "another shell's null device",
  inProject: () => ({
    names: /^(?:\$|out-)?null$/i,
    only: 'files',
    judge({ name }) {
      if (/^null$/i.test(name)) return stray('low', 'null is a device in no shell, so >null makes a file');
      const evidence = name.startsWith('$')
        ? `only PowerShell discards what is sent to ${name}; cmd makes a file`
        : `output must be piped to ${name}; >${name} makes a file`;
      return { ...stray('high', evidence), isThrowaway: true };
    },
  }),
  origin: () => ({ by: 'path' }),
};
