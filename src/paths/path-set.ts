import { dirname } from 'node:path';
import { ancestry } from './drive-map.ts';

/** Host paths, kept so that asking about a folder above them costs no more than asking about one of them. */
export class PathSet {
  readonly #paths = new Set<string>();
  readonly #above = new Set<string>();

  constructor(hostPaths: Iterable<string> = []) {
    for (const hostPath of hostPaths) this.add(hostPath);
  }

  add(hostPath: string): void {
    this.#paths.add(hostPath);
    for (let folder = dirname(hostPath); !this.#above.has(folder); folder = dirname(folder)) this.#above.add(folder);
  }

  has(hostPath: string): boolean {
    return this.#paths.has(hostPath);
  }

  hasBelow(folder: string): boolean {
    return this.#above.has(folder);
  }

  hasAtOrBelow(hostPath: string): boolean {
    return this.has(hostPath) || this.hasBelow(hostPath);
  }

  hasAtOrAbove(hostPath: string): boolean {
    return this.#paths.size > 0 && ancestry(hostPath).some((folder) => this.has(folder));
  }
}
