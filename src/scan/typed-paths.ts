// From the PATHs that a user typed to the files they name. Each folder is listed once, however many PATHs lie in it.
import { join } from 'node:path';
import { remembering } from '../collections/maps.ts';
import { entryAt } from '../host/file-system.ts';
import type { Listings } from '../host/listing.ts';
import { type Disks, findTypedPath, readingsOf } from '../host/locate.ts';
import { readDrivePath } from '../paths/spellings.ts';
import { segmentsOf } from '../paths/windows-path.ts';

export interface Expansion {
  /** None only for a pattern. */
  hostPaths: string[];
  isPattern: boolean;
}

/** A relative PATH is taken from the first of `bases` that has it. One that is no pattern must exist. */
export function pathExpander(disks: Disks, listings: Listings, bases: readonly string[]): (typed: string) => Expansion {
  const foldersNamed = remembering((text) => bases.flatMap((base) => readingsOf(disks, text, base)));

  function below(folder: string, [name, ...rest]: string[]): string[] {
    if (name === undefined) return [folder];
    const exact = listings(folder).find(name);
    return (exact ? [exact] : name.includes('*') ? listings(folder).match(name) : [])
      .map((match) => join(folder, match))
      .filter((hostPath) => rest.length === 0 || entryAt(disks.files, hostPath)?.isDirectory())
      .flatMap((hostPath) => below(hostPath, rest));
  }

  return (typed) => {
    const star = typed.indexOf('*');
    const fixed = star < 0 ? typed : typed.slice(0, star);
    const cut = Math.max(fixed.lastIndexOf('/'), fixed.lastIndexOf('\\')) + 1;
    const names = typed.slice(cut).split(/[/\\]/).filter(Boolean);
    const spelled = readDrivePath(typed)?.path;
    if (names.length > 0 && !(spelled && segmentsOf(spelled).length === 0)) {
      for (const folder of foldersNamed(typed.slice(0, cut) || '.')) {
        const hostPaths = below(folder, names);
        if (hostPaths.length > 0) return { hostPaths, isPattern: star >= 0 };
      }
    }
    try {
      // Drive roots, `..`, and names with a backslash in them.
      return { hostPaths: [findTypedPath(disks, typed, ...bases)], isPattern: false };
    } catch (error) {
      if (star < 0) throw error;
      return { hostPaths: [], isPattern: true };
    }
  };
}
