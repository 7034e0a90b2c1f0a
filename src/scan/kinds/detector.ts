import type { Place } from '../../paths/drive-map.ts';
import type { Candidate } from '../finding.ts';
import type { Machine } from '../machine.ts';

/** What a detector makes of one entry. */
export type KindMatch = Omit<Candidate, keyof Place>;

/** One test for each name on the way from a drive's root to the litter. */
export type Route = ((name: string) => boolean)[];

/** Recognises one kind of litter at a drive root. */
export interface RootDetector {
  route(machine: Machine): Route;
  /** Looks at what the route led to, which is not a link. */
  judge(place: Place, isFolder: boolean, machine: Machine): KindMatch | undefined;
}

export function named(...names: string[]): (name: string) => boolean {
  return (name) => names.includes(name.toLowerCase());
}
