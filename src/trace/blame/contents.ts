import type { Dirent } from 'node:fs';
import { sep } from 'node:path';
import type { FileReader } from '../../host/file-system.ts';

/** Whether a route, in any letter case, leads from a finding to something inside it. */
export type Holds = (hostPath: string, route: readonly string[]) => boolean;

/** Each folder is listed once, since thousands of calls ask about the same few. No link is followed. */
export function contentsOf(files: FileReader): Holds {
  const listings = new Map<string, Map<string, Dirent>>();

  function list(folder: string): Map<string, Dirent> {
    try {
      return new Map(
        files.readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name.toLowerCase(), entry]),
      );
    } catch {
      // It is a file, or gone, or unreadable. The scan reports the last of these.
      return new Map();
    }
  }

  return function holds(folder, [name, ...rest]): boolean {
    if (name === undefined) return true;
    const listing = listings.get(folder) ?? list(folder);
    listings.set(folder, listing);
    const entry = listing.get(name.toLowerCase());
    if (!entry) return false;
    return rest.length === 0 || (entry.isDirectory() && holds(folder + sep + entry.name, rest));
  };
}
