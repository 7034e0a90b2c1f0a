import { type KindDefinition, stray } from './detector.ts';
import { folderInVariable, homePath } from './variables.ts';

// A `$name` is matched only for a few variables, since frameworks name real folders that way.
const VARIABLE = /^(?:~|undefined|%([A-Za-z_][\w()]+)%|\$(?:env[:\uf03a])?(HOME|USERPROFILE|(?:LOCAL)?APPDATA|TE?MP))$/;
const WINDOWS_VARIABLES =
  /^(ALLUSERSPROFILE|(LOCAL)?APPDATA|HOME(DRIVE|PATH)?|ProgramData|ProgramFiles|PUBLIC|System(Drive|Root)|TE?MP|USERPROFILE|windir)$/i;

/** The folders `~`, `%APPDATA%` and `$HOME`, and the `undefined` that JavaScript makes of an unset variable. */
export const unexpandedVariable: KindDefinition = {
  label: 'unexpanded variable',
  inProject: (machine) => ({
    names: VARIABLE,
    only: 'folders',
    judge({ name }) {
      if (name === 'undefined') return stray('low', 'a script built a path from a variable that was not set');
      const [, inPercents, variable = inPercents] = VARIABLE.exec(name) ?? [];
      return {
        confidence: !variable || WINDOWS_VARIABLES.test(variable) ? 'high' : 'low',
        evidence: [`a program took ${name} as a name instead of expanding it`],
        intendedPath: (variable ? folderInVariable(machine, variable) : homePath(machine)) ?? null,
      };
    },
  }),
  origin: (name) =>
    name === 'undefined'
      ? { by: 'side-effect', reason: 'a script that builds a path from an unset variable makes this in its folder' }
      : { by: 'path' },
};
