// Finding a name in a folder in any letter case, as Windows does.
import { join } from 'node:path';
import { groupBy, remembering } from '../collections/maps.ts';
import { matchesWildcard } from '../paths/wildcard.ts';
import { UserError } from './errors.ts';
import { type FileReader, namesIn } from './file-system.ts';

/** One folder's names, read once. A folder that does not exist has none. */
export class Listing {
  readonly #folder: string;
  readonly #byLowerCase: Map<string, string[]>;

  constructor(files: FileReader, folder: string) {
    this.#folder = folder;
    this.#byLowerCase = groupBy(namesIn(files, folder), (name) => name.toLowerCase());
  }

  /** Each name that differs from this one in letter case at most. An exact match comes alone. */
  spellingsOf(name: string): string[] {
    const spellings = this.#byLowerCase.get(name.toLowerCase()) ?? [];
    return spellings.includes(name) ? [name] : spellings;
  }

  /** The name as the folder lists it, if it is there. One that may mean two is a UserError. */
  find(name: string): string | undefined {
    const [match, rival] = this.spellingsOf(name);
    if (rival) throw new UserError(`${join(this.#folder, name)} is ambiguous: both ${match} and ${rival} exist`);
    return match;
  }

  /** The names that fit a `*` pattern, in order. */
  match(pattern: string): string[] {
    const lowerCase = pattern.toLowerCase();
    if (!pattern.includes('*')) return this.#byLowerCase.get(lowerCase)?.toSorted() ?? [];
    return [...this.#byLowerCase].flatMap(([key, names]) => (matchesWildcard(lowerCase, key) ? names : [])).toSorted();
  }
}

export type Listings = (folder: string) => Listing;

/** Lists each folder once, however often it is asked about. */
export function createListings(files: FileReader): Listings {
  return remembering((folder) => new Listing(files, folder));
}
